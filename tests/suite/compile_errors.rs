//! Each mistake is one compile error at its token. `TRYBUILD=overwrite` rewrites the expectations.

#[test]
fn mistakes_are_explained_in_shader_terms() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
