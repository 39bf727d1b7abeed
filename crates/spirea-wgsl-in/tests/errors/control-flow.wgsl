fn f() { break; }
//> 1:10 `break` must be in a loop or a `switch`

fn f() { continue; }
//> 1:10 `continue` must be in a loop

fn f() { switch 1 { default { continue; } } }
//> 1:31 `continue` must be in a loop

fn f() { loop { continuing { break; } } }
//> 1:30 only `break if` can leave a `continuing` block

fn f() { loop { break; continuing { continue; } } }
//> 1:37 a `continuing` block cannot `continue` its own loop

fn f() { loop { break; continuing { return; } } }
//> 1:37 a `continuing` block cannot return

fn f() { loop { break; continuing { loop { return; } } } }
//> 1:44 a `continuing` block cannot return

fn f() { loop { break if true; } }
//> 1:17 `break if` must be the last statement of a `continuing` block

fn f() { loop { continuing { break if true; _ = 1; } } }
//> 1:30 `break if` must be the last statement of a `continuing` block

fn f() { loop { continuing { { break if true; } } } }
//> 1:32 `break if` must be the last statement of a `continuing` block

fn f() { loop {} }
//> 1:10 this loop never ends
//>     give it a `break`, a `break if` or a `return`

fn f() { for (;;) { continue; } }
//> 1:10 this loop never ends
//>     give it a `break`, a `break if` or a `return`

fn f() { loop { switch 1 { default { break; } } } }
//> 1:10 this loop never ends
//>     give it a `break`, a `break if` or a `return`

fn f() -> i32 {}
//> 1:16 `f` can end without returning a value
//>     `f`: declared here

fn f(a: bool) -> i32 { if a { return 1; } }
//> 1:43 `f` can end without returning a value
//>     `f`: declared here

fn f() -> i32 { while true { return 1; } }
//> 1:42 `f` can end without returning a value
//>     `f`: declared here

fn f() -> i32 { discard; }
//> 1:26 `f` can end without returning a value
//>     `f`: declared here

fn f(a: bool) { loop { if a { continue; } let b = a; continuing { break if b; } } }
//> 1:31 this `continue` skips the declaration of `b`
//>     `b`: declared here
//>     `b`: and used in the `continuing` block

fn f() { loop { continuing { if true { break; } } } }
//> 1:40 only `break if` can leave a `continuing` block

fn f() { loop { break; continuing { switch 1 { default { continue; } } } } }
//> 1:58 a `continuing` block cannot `continue` its own loop
