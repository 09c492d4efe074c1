#include "../lib/engine.h"

int main(void)
{
    return !engine_open();
}
