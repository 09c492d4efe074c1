kernel void copy(int n) {}
