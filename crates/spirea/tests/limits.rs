//! Each limit lets through what is within it and names itself past that, all on a small stack.
//!
//! `LIMIT=TEXT` runs only the limits whose names contain that.

#[allow(dead_code, reason = "the scale benchmark uses the rest")]
mod generate;

use generate::limits::{ELSE_IFS, LIMITS, Limit, NESTED_BRANCHES};
use generate::{Command, Template, on_a_small_stack};
use spirea::ErrorKind;

/// Fails with the fault that `check` finds in each limit.
fn check_each(check: fn(&Limit) -> Option<String>) {
    let wanted = std::env::var("LIMIT").unwrap_or_default();
    let fault = |limit: &Limit| Some(format!("{}: {}\n", limit.name, on_a_small_stack(limit.name, || check(limit))?));
    let faults: String = LIMITS.iter().filter(|limit| limit.name.contains(&wanted)).filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn what_is_within_a_limit_is_taken() {
    check_each(|limit| Some(limit.prepare(limit.sizes[0])().err()?.diagnostics()[0].message().to_owned()));
}

#[test]
fn what_is_past_a_limit_is_refused_by_its_name() {
    check_each(|limit| match limit.prepare(limit.sizes[1])() {
        Ok(()) => Some("it is taken".to_owned()),
        Err(error) => (!limit.is_named_by(&error)).then(|| format!("{:?}", error.diagnostics()[0])),
    });
}

#[test]
fn what_strains_wgsl_is_taken_or_refused_by_the_other_targets() {
    check_each(|limit| {
        let module = (limit.command == Some(Command::Wgsl)).then(|| limit.template.text(limit.sizes[1]))?;
        let module = limit.template.build(&module).unwrap();
        let errors = [Command::Msl, Command::Hlsl, Command::Glsl].map(|command| command.discard(&module).err());
        errors.into_iter().flatten().find(|error| error.kind() != ErrorKind::Unsupported).map(|it| it.to_string())
    });
}

#[test]
fn a_struct_with_no_room_for_its_padding_becomes_words() {
    let wide = Template::Compute("buffer C { layout(offset = 16) <<int m$;>> }; void main() { m1 = 1; }");
    let wgsl = Command::Wgsl.text(&wide.build(&wide.text(16_383)).unwrap());
    assert!(wgsl.contains("[4] = 1u;"));
}

#[test]
fn raising_a_limit_of_spirv_leaves_that_of_wgsl() {
    let mut options = spirea::wgsl::Options::default();
    (options.validation.limits.struct_members, options.validation.limits.switch_branches) = (20_000, 20_000);
    let members = "%S = OpTypeStruct <<%uint >>\n%P = OpTypePointer Private %S\n%v = OpVariable %P Private
        %x = OpConstantNull %S\nOpStore %v %x";
    let cases = "OpSelectionMerge %end None\nOpSwitch %n %end <<$ %case >>
        %case = OpLabel\nOpStore %out %one\nOpBranch %end\n%end = OpLabel";
    for template in [members, cases].map(Template::Assembly) {
        let translate = |size| spirea::to_wgsl(&template.build(&template.text(size)).unwrap(), &options);
        translate(16_383).unwrap();
        let error = translate(16_384).unwrap_err();
        let first = &error.diagnostics()[0];
        assert!(first.code() == "too-complex" && first.message().contains("16383"), "{first:?}");
    }
}

#[test]
fn ten_thousand_ifs_in_a_row_meet_no_limit() {
    let ifs = Template::Compute("void main() { <<if (b.n == $) b.f++;>> }");
    let wgsl = on_a_small_stack("ifs", || Command::Wgsl.text(&ifs.build(&ifs.text(10_000)).unwrap()));
    assert_eq!(wgsl.matches("if ").count(), 10_000);
}

#[test]
fn the_deepest_branches_of_spirv_and_glsl_are_translated() {
    for (template, depth, statement) in [(NESTED_BRANCHES, 1023, "bound.member = "), (ELSE_IFS, 800, "] = 1;")] {
        let wgsl = on_a_small_stack("ifs", || Command::Wgsl.text(&template.build(&template.text(depth)).unwrap()));
        assert_eq!(wgsl.matches(statement).count(), depth, "{}", &wgsl[..900]);
    }
}

#[test]
fn long_chains_in_wgsl_meet_no_limit() {
    let chains = [
        "fn main() { b.n = <<b.n + >>1; }",
        "fn main() { b.n = <<- >>b.n; }",
        "fn main() { if <<b.n == $ || >>false {} workgroupBarrier(); }",
        "fn main() { var v = vec2(1); v<<.yx>> = v<<.yx>>; }",
        "<<const c@ = c$ + 1;>> const c$ = 0; fn main() { b.n = c0; }",
        "<<fn g@() { g$(); }>> fn g$() { workgroupBarrier(); } fn main() { g0(); }",
        "override o0 = 1; <<override o$ = o@ + 1;>> fn main() { b.n = o$; }",
        "fn main() { <<var v$ = 0;>> loop { <<v$++; if v$ > 1 { break; }>> } workgroupBarrier(); }",
    ];
    for template in chains.map(Template::WgslSource) {
        on_a_small_stack("chain", || template.build(&template.text(10_000)).unwrap());
    }
}

#[test]
fn the_deepest_types_and_expressions_of_wgsl_fit_in_its_deepest_block() {
    let deepest = "alias A0 = i32; <<alias A$ = array<A@, 1>;>> #group(0) #binding(1) var<storage, read_write> s: A$;
        fn main() { <<loop { if true {>> let copy = s; s = copy; b.n = <<abs(>>b.n<<)>>; <<} break; }>> storageBarrier(); }";
    let template = Template::WgslSource(deepest);
    on_a_small_stack("deepest", || template.build(&template.text(127)).unwrap());
}
