fn f() { switch 1 { case 1 {} } }
//> 1:10 a `switch` needs a `default`

fn f() { switch 1 { default {} default {} } }
//> 1:32 this `switch` already has a `default`

fn f() { switch 1 { case default, default {} } }
//> 1:35 this case has `default` twice

fn f() { switch 1 { case 1 {} case 2 - 1, default {} } }
//> 1:36 two cases have the value 1
//>     `1`: the other is here
