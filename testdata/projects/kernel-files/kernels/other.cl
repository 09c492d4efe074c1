kernel void other(int n) {}
