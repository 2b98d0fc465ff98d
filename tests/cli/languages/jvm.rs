//! Java and Kotlin.

use super::basics::{
    PATIENT_SETTINGS, assert_message_has, error_path, passes_and_notices_a_syntax_error,
    recurses_a_million_deep_but_not_for_ever,
};
use crate::project::Project;

#[test]
fn java_whatever_its_class_is_called() {
    needs!("javac -version");
    let body = "public static void main(String[] x) { var in = new java.util.Scanner(System.in); \
                System.out.println(in.nextInt() + in.nextInt()); }";
    passes_and_notices_a_syntax_error(
        "my-solution.java",
        &format!("public class Other {{ {body} }}"),
    );
    let project = Project::with(
        "s.java",
        &format!("package a.b; class Tool {{}} class Go {{ {body} }}"),
    );
    project
        .defaults("memory-limit = 128\ntime-limit = 10")
        .run("")
        .is("AC");
}

#[test]
fn java_s_garbage_is_free_but_what_it_keeps_is_not() {
    needs!("javac -version");
    let main = |body: &str| {
        format!(
            "class Main {{ static volatile Object last; public static void main(String[] x) {{ \
             {body} System.out.println(5); }} }}"
        )
    };
    let project = Project::with(
        "garbage.java",
        &main("for (int i = 0; i < 600; i++) last = new byte[1 << 20];"),
    );
    project.write("problems/p/huge.java", main("last = new long[1 << 30];"));
    project.write(
        "problems/p/keeps.java",
        main(
            "var all = new java.util.ArrayList<byte[]>(); \
             while (x != null) all.add(new byte[1 << 16]);",
        ),
    );
    project
        .defaults("memory-limit = 128\ntime-limit = 30\ndiagnose = false")
        .run("")
        .gives("garbage.java:AC huge.java:MLE keeps.java:MLE");
}

#[test]
fn java_recurses() {
    needs!("javac -version");
    recurses_a_million_deep_but_not_for_ever(
        "s.java",
        "class A { static int down(int n) { return n == 0 ? 5 : down(n - 1); } \
         public static void main(String[] x) { \
         System.out.println(down(new java.util.Scanner(System.in).nextInt())); } }",
    );
}

#[test]
fn java_saved_in_a_legacy_encoding_keeps_its_letters_apart() {
    needs!("javac -version");
    let code = b"class A { public static void main(String[] a) { \
                 System.out.println('\xf1' == '\xe9' ? 6 : 5); } }";
    Project::with("s.java", "")
        .write("problems/p/s.java", code)
        .run("")
        .is("AC");
}

#[test]
fn kotlin() {
    needs!("command -v kotlinc", "java -version");
    // Its compiler is slow, so one program does whatever its input says.
    let code = r#"fun down(n: Int): Int = if (n == 0) 5 else down(n - 1) + 0
        fun main() {
            val all = ArrayList<ByteArray>()
            when (readln()) {
                "recurse" -> println(down(200000))
                "allocate" -> while (true) all.add(ByteArray(1 shl 16))
                else -> error("boom")
            }
        }"#;
    let project = Project::with("a.kt", code);
    project
        .write("problems/p/b.kt", "fun main() { val n: Int = \"5\" }")
        .case("p/1", "recurse\n", "5\n")
        .case("p/2", "allocate\n", "5\n")
        .case("p/3", "crash\n", "5\n")
        .write("judge.toml", PATIENT_SETTINGS);
    let report = project.run("");
    report.gives("a.kt:MLE b.kt:CE");
    report.gives_cases("1:AC 2:MLE 3:RE 1:- 2:- 3:-");
    assert_eq!(error_path(&report, 1), "problems/p/b.kt");
    assert_message_has(&report, 2, "boom");
}
