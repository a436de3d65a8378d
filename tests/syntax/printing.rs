//! The tree as text and as JSON.

use shvet::syntax::Parser;

#[test]
fn the_readable_tree_has_spans_and_reasons_and_no_control_characters() {
    let expected = r#"list 0..15
  simple 0..13
    literal 0..7 "\u{1b}\n\u{202e}"
    redirect write 8..13 "2"
      word 10..13
        parameter 10..13 "ab"
  opaque unexpected-token 14..15: The shell grammar does not allow this here.
"#;
    assert_eq!(Parser::new().parse("'\x1b\n\u{202e}' 2>$ab )").to_string(), expected);
}

#[cfg(feature = "serde")]
#[test]
fn json_has_the_tree_and_the_counts() {
    let parameter = serde_json::json!({"kind": "parameter", "quoted": true, "span": [1, 3], "text": "a"});
    let expected = serde_json::json!({
        "ast": {"kind": "list", "span": [0, 5], "children": [
            {"kind": "simple", "span": [0, 4], "children": [{"kind": "word", "span": [0, 4], "children": [parameter]}]},
            {"kind": "opaque", "reason": "unexpected-token", "span": [4, 5]},
        ]},
        "opaque": 1,
        "commands": 1,
    });
    assert_eq!(serde_json::to_value(Parser::new().parse("\"$a\")")).unwrap(), expected);
}
