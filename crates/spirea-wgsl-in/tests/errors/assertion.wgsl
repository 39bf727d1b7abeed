const_assert 1 > 2;
//> 1:14 this assertion is false

fn f() { const a = 1; const_assert a == 2; }
//> 1:36 this assertion is false
