diagnostic(silent, derivative_uniformity);
//> 1:12 `silent` is not a severity
//>     the choices are `error`, `warning`, `info`, `off`

diagnostic(off, derivative_uniformity); diagnostic(error, derivative_uniformity);
//> 1:59 `derivative_uniformity` already has a filter
//>     `derivative_uniformity`: set to `off` here

@diagnostic(off, derivative_uniformity) @diagnostic(off, derivative_uniformity) fn f() {}
//> 1:58 `derivative_uniformity` already has a filter
//>     `derivative_uniformity`: set to `off` here

diagnostic(off, derivative_uniformty);
//> 1:17 there is no rule named `derivative_uniformty`
//>     did you mean `derivative_uniformity`?

fn f() { @diagnostic(off, subgroup_uniformity) @diagnostic(info, subgroup_uniformity) {} }
//> 1:66 `subgroup_uniformity` already has a filter
//>     `subgroup_uniformity`: set to `off` here

diagnostic(off, my.rule); diagnostic(error, my.rule);
//> 1:45 `my.rule` already has a filter
//>     `my`: set to `off` here
