layout(local_size_x = __VERSION__) in;
void main() {}
