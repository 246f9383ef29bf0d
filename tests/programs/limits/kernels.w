i32 param N;
