package rust_test

import (
	"slices"
	"strings"
	"testing"

	"omk-ci/evidence/protect/rust"
)

const tricky = `#![allow(unused)]
// #[cfg(test)] mod in_a_comment {
/* /* nested */ #[test] fn in_a_block() {} */
const TEXT: &str = r#"#[test] fn in_a_string() { " }"#;
fn first<'a>(x: &'a str) -> char { #[cfg(test)] let _ = x; '}' }
#[cfg(not(test))]
fn real() {}
#[cfg(test)]
use std::{fmt, io};
pub mod inner {
    fn code() {}
    #[allow(dead_code)]
    #[cfg(all(unix, test))]
    mod tests { fn brace() { let _ = ("\"}", '\''); } }
}
#[tokio::test(flavor = "x")]
async fn bare() {}
`

func TestTests(t *testing.T) {
	want := []string{
		"#[cfg(test)]\nuse std::{fmt, io};",
		"#[allow(dead_code)]\n    #[cfg(all(unix, test))]\n    mod tests { fn brace() { let _ = (\"\\\"}\", '\\''); } }",
		"#[tokio::test(flavor = \"x\")]\nasync fn bare() {}",
	}
	if got := rust.Tests(tricky); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestGraftKeepsTestsInTheirModule(t *testing.T) {
	got := rust.Graft("mod inner { fn new() {} #[test] fn t() { 2 } }\nfn after() {} // end", "pub mod inner { #[test] fn t() { 1 } }\n#[test] fn top() {}")
	const want = "mod inner { fn new() {} #[test] fn t() { 1 } } fn after() {} // end #[test] fn top() {}"
	if strings.Join(strings.Fields(got), " ") != want || !strings.Contains(got, "// end\n") {
		t.Errorf("got %q", got)
	}
}

func FuzzGraft(f *testing.F) {
	f.Add("fn code() {}", tricky)
	f.Add(tricky, "#[test] fn t() {}")
	f.Fuzz(func(t *testing.T, code, donor string) {
		grafted := rust.Graft(code, donor)
		if tests := rust.Tests(donor); len(tests) > 0 && !strings.Contains(grafted, tests[len(tests)-1]) {
			t.Errorf("lost %q in %q", tests[len(tests)-1], grafted)
		}
	})
}
