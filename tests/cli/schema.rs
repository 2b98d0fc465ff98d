//! Checks reports against `docs/report.schema.json`, knowing only the keywords that it uses.

use serde_json::{Value, json};

/// Objects are closed, so that a field that the schema does not document is an error.
pub fn errors(report: &Value) -> Vec<String> {
    Schema::new(serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap())
        .errors(report)
}

struct Schema(Value);

impl Schema {
    /// Panics on anything that `check` would ignore, even in a part that no report reaches.
    fn new(root: Value) -> Self {
        let schema = Self(root);
        schema.vet(&schema.0);
        schema
    }

    fn vet(&self, rules: &Value) {
        for (keyword, rule) in rules.as_object().unwrap() {
            match keyword.as_str() {
                "$schema" => assert_eq!(rule, "https://json-schema.org/draft/2020-12/schema"),
                "title" | "description" | "contentEncoding" => assert!(rule.is_string()),
                "$defs" | "properties" => {
                    for rules in rule.as_object().unwrap().values() {
                        self.vet(rules);
                    }
                }
                "items" => self.vet(rule),
                "$ref" => assert!(self.referred(rule).is_object()),
                "type" => {
                    for name in names(rule) {
                        has_type(&Value::Null, name);
                    }
                }
                "required" => assert!(rule.as_array().unwrap().iter().all(Value::is_string)),
                "enum" => assert!(rule.is_array()),
                "minimum" => assert!(rule.is_number()),
                "const" => {}
                _ => panic!("unknown keyword `{keyword}`"),
            }
        }
    }

    fn referred(&self, reference: &Value) -> &Value {
        let pointer = reference
            .as_str()
            .and_then(|reference| reference.strip_prefix('#'));
        pointer
            .and_then(|pointer| self.0.pointer(pointer))
            .unwrap_or_else(|| panic!("unknown reference {reference}"))
    }

    fn errors(&self, value: &Value) -> Vec<String> {
        let mut errors = Vec::new();
        self.check(&self.0, value, "", &mut errors);
        errors
    }

    fn check(&self, rules: &Value, value: &Value, path: &str, errors: &mut Vec<String>) {
        for (keyword, rule) in rules.as_object().unwrap() {
            if !holds(keyword, rule, value) {
                errors.push(format!("{path}: breaks {keyword} {rule}"));
            }
            match (keyword.as_str(), value) {
                ("$ref", _) => self.check(self.referred(rule), value, path, errors),
                ("items", Value::Array(items)) => {
                    for (index, item) in items.iter().enumerate() {
                        self.check(rule, item, &format!("{path}/{index}"), errors);
                    }
                }
                ("properties", Value::Object(fields)) => {
                    for (name, field) in fields {
                        match rule.get(name) {
                            Some(rules) => {
                                self.check(rules, field, &format!("{path}/{name}"), errors)
                            }
                            None => errors.push(format!("{path}/{name}: is not documented")),
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether the value itself keeps the rule. Its items and fields are checked apart.
fn holds(keyword: &str, rule: &Value, value: &Value) -> bool {
    match (keyword, value) {
        ("type", _) => names(rule).any(|name| has_type(value, name)),
        ("const", _) => value == rule,
        ("enum", _) => rule.as_array().unwrap().contains(value),
        ("minimum", Value::Number(number)) => number.as_f64() >= rule.as_f64(),
        ("required", Value::Object(fields)) => names(rule).all(|name| fields.contains_key(name)),
        _ => true,
    }
}

/// One name, or a list of them.
fn names(rule: &Value) -> impl Iterator<Item = &str> {
    rule.as_array()
        .map_or(std::slice::from_ref(rule), Vec::as_slice)
        .iter()
        .map(|name| name.as_str().unwrap())
}

fn has_type(value: &Value, name: &str) -> bool {
    match name {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        _ => panic!("unknown type `{name}`"),
    }
}

#[test]
fn each_kind_of_wrong_report_is_rejected() {
    let case = json!({
        "name": "1",
        "verdict": "WA",
        "cpu_ms": 0.6,
        "wall_ms": 1,
        "memory_kib": 9,
        "cached": false,
        "message": null,
    });
    let solution = json!({
        "name": "s",
        "path": "s",
        "verdict": null,
        "expected": ["AC"],
        "message": null,
        "points": null,
        "bytes": 1,
        "cases": [case],
    });
    let report =
        json!({ "schema": 1, "ok": false, "problems": [{ "id": "p", "solutions": [solution] }] });
    assert_eq!(errors(&report), [""; 0]);

    let case = "/problems/0/solutions/0/cases/0";
    for (parent, field, wrong, complaint) in [
        ("", "schema", json!(2), "breaks const"),
        ("", "ok", json!("yes"), "breaks type"),
        ("", "problems", json!({}), "breaks type"),
        ("", "shard", json!({ "index": 1 }), "breaks required"),
        (case, "verdict", json!("OK"), "breaks enum"),
        (case, "cpu_ms", json!(-0.1), "breaks minimum"),
        (case, "memory_kib", json!(1.5), "breaks type"),
        (case, "message", json!(1), "breaks type"),
        (case, "colour", json!("red"), "is not documented"),
    ] {
        let mut report = report.clone();
        report.pointer_mut(parent).unwrap()[field] = wrong;
        let errors = errors(&report);
        let expected = format!("{parent}/{field}: {complaint}");
        assert!(
            matches!(&errors[..], [error] if error.starts_with(&expected)),
            "{expected}: {errors:?}"
        );
    }
}

#[test]
#[should_panic(expected = "unknown keyword `pattern`")]
fn a_keyword_that_would_go_unchecked_is_refused() {
    Schema::new(json!({
        "$defs": { "unused": { "items": { "properties": { "name": { "pattern": "a" } } } } }
    }));
}
