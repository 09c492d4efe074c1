struct engine;
struct engine *engine_open(void);
