kernel void sort(global int *keys
#ifdef VALUE
                 , global VALUE *values
#endif
)
{
    keys[get_global_id(0)] = 0;
}
