//! The HTML report, in a browser.

use crate::images::drawing;
use crate::pngs::{BLACK, DEEP, Encoding, Image, RGB, RGBA};
use crate::project::{ADD_SH, Project};
use crate::reports::mixed;
use crate::schema;

/// The window is as narrow as Chromium allows, and so gets the layout for a phone.
/// Chromium's own sandbox refuses root, and needs the user namespaces that Ubuntu denies to others.
const FLAGS: &str = "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run \
                     --disable-background-networking --disable-component-update --disable-sync \
                     --window-size=500,800";
/// The browser prints the page once it has loaded, which an open frame delays until the steps are
/// done.
const PROBE: &str = r#"<iframe id="held"></iframe><script>
const [seen, one] = [[], (selector) => document.querySelector(selector)];
const until = async (test) => {
  while (!test()) await new Promise((resolve) => setTimeout(resolve, 10));
};
const shown = (selector) => all(`${selector}:not([hidden])`).length;
const filter = (text) => {
  byId("filter").value = text;
  byId("filter").dispatchEvent(new Event("input", { bubbles: true }));
};
const navigate = (action) => new Promise((resolve) => {
  addEventListener("hashchange", resolve, { once: true });
  action();
});
const readout = () => one("output")?.textContent;
const press = async (key) => {
  const old = readout();
  one(`.steps [value=${key}]`).click();
  await until(() => readout() !== old);
  seen.push(readout());
};
byId("held").contentDocument.open();
(async () => { STEPS })().catch((error) => seen.push(error)).then(() => {
  document.title = seen.join(" | ");
  byId("held").contentDocument.close();
});
</script>"#;

/// Runs `steps` in the project's report, and returns what they put in `seen`.
fn browse(project: &Project, steps: &str) -> Vec<String> {
    project.judge("--html r.html");
    browse_page(project, "r.html", steps)
}

/// Runs `steps` in a page, and returns what they put in `seen`.
pub fn browse_page(project: &Project, page: &str, steps: &str) -> Vec<String> {
    project.write(
        "probe.html",
        project.read(page) + &PROBE.replace("STEPS", steps),
    );
    let output = project.shell(&format!(
        "TMPDIR=$PWD chromium {FLAGS} --user-data-dir=profile --timeout=120000 --dump-dom \
         \"file://$PWD/probe.html\""
    ));
    output
        .stdout
        .split(['<', '>'])
        .skip_while(|part| *part != "title")
        .nth(1)
        .unwrap()
        .split(" | ")
        .map(Into::into)
        .collect()
}

#[test]
fn it_needs_no_network_and_spells_out_the_verdicts() {
    let project = mixed();
    project.judge("--html r.html").exits(2);
    let html = project.read("r.html");
    assert!(!html.contains("http:") && !html.contains("https:"));
    assert_eq!(html.matches("src=\"data:image/png;base64,").count(), 3);
    assert!(
        html.contains("Presentation error")
            && html.contains("slowest: ")
            && !html.contains("Time limit exceeded")
    );
}

#[test]
fn the_zoom_shows_the_values_that_were_compared_and_steps_to_wrong_pixels() {
    needs!("chromium --version");
    let steps = "one('.pictures').scrollIntoView(); await until(readout); seen.push(readout());
        for (const key of ['n', 'ArrowLeft', 'p']) await press(key);
        const old = readout();
        one('.zoom').dispatchEvent(new KeyboardEvent('keydown', { key: 'N', shiftKey: true }));
        await until(() => readout() !== old); seen.push(readout());";
    for (encoding, plain, wrong, [plain_hex, wrong_hex]) in [
        (
            RGBA,
            [0xc8c8, 0x6464, 0x3232, 0x0303],
            [0xc9c9, 0x6565, 0x3232, 0x0303],
            ["#c8643203", "#c9653203"],
        ),
        (
            DEEP,
            [0x1234, 0, 0xfedc, 0xffff],
            [0x1235, 0, 0xfedc, 0xffff],
            ["#12340000fedc", "#12350000fedc"],
        ),
        (
            Encoding {
                gamma: true,
                interlaced: true,
                ..RGB
            },
            [0x6464, 0x9696, 0, 0xffff],
            BLACK,
            ["#649600", "#000000"],
        ),
    ] {
        let image = Image::filled(30, 20, plain);
        let project = drawing(
            &image.png(encoding),
            &image
                .clone()
                .with(7, 9, wrong)
                .with(2, 19, wrong)
                .png(encoding),
        );
        let at = |place: &str| format!("{place}: expected {plain_hex}, got {wrong_hex}");
        let equal = format!("(1, 19): expected {plain_hex}, got {plain_hex} (equal)");
        assert_eq!(
            browse(&project, steps),
            [
                at("(7, 9)"),
                at("(2, 19)"),
                equal,
                at("(7, 9)"),
                at("(2, 19)")
            ]
        );
    }
}

#[test]
fn a_cropped_image_has_an_overview() {
    // The tests' encoder hardly compresses grey, so this file is large.
    let image = Image::filled(900, 500, [0x8080, 0x8080, 0x8080, 0xffff]);
    let project = drawing(
        &image.png(RGB),
        &image.clone().with(700, 300, BLACK).png(RGB),
    );
    let json = project.run("--html r.html").json;
    assert_eq!(schema::errors(&json), [""; 0]);
    let html = project.read("r.html");
    assert!(
        html.contains(r#"viewBox="0 0 900 500""#)
            && html.contains(r#"<rect x="508" y="108" width="384""#)
    );
}

#[test]
fn every_red_cell_leads_to_a_card_and_the_filter_follows_the_history() {
    needs!("chromium --version");
    let project = Project::with("tree.sh", "echo 0");
    project.write("problems/p/x.sh", "exit 3");
    for number in 2..=8 {
        project.case(&format!("p/{number} b"), "", "5\n");
    }
    let steps = "filter('re'); seen.push(shown('.row'), one('.row:not([hidden]) a').textContent);
        await navigate(() => all('.row:not([hidden]) .cells a').at(-1).click());
        seen.push(one('.current .message').textContent, one('.current pre').textContent);
        seen.push(one('.current .left-out').textContent.includes('first five'));
        filter('tree 7');
        await navigate(() => one('.row:not([hidden]) .name a').click());
        seen.push(one('.current:not([hidden]) h3 span').textContent);
        filter('');
        await navigate(() => history.back());
        seen.push(byId('filter').value, shown('.row'));";
    assert_eq!(
        browse(&project, steps).join("; "),
        "1; problems/p/x.sh; exited with code 3; judge run p/x.sh --case '8 b'; true; \
         problems/p/tree.sh on 1; tree 7; 1"
    );
}

#[test]
fn the_filter_takes_a_verdict_s_name_and_the_theme_outlasts_a_reload() {
    needs!("chromium --version");
    let project = Project::with("half.sh", "echo 5");
    project
        .case("p/2", "1 1\n", "2\n")
        .write("problems/p/right.sh", ADD_SH)
        .write("problems/q/new.sh", "echo 1");
    let steps = "const scheme = () => document.documentElement.style.colorScheme;
        if (!sessionStorage.scheme) {
          byId('theme').click();
          sessionStorage.scheme = scheme();
          location.reload();
          await new Promise(() => {});
        }
        seen.push(scheme() !== '' && scheme() === sessionStorage.scheme);
        const names = () => all('.row:not([hidden])').map(pathOf).join(' ');
        filter('wrong answer'); seen.push(names(), shown('.card'));
        filter(''); byId('only-failures').click(); seen.push(names(), shown('.cells .good'));
        seen.push(getComputedStyle(one('.cells')).gap);";
    project.judge("run p q --html r.html");
    assert_eq!(
        browse_page(&project, "r.html", steps).join("; "),
        "true; problems/p/half.sh; 1; problems/p/half.sh problems/q/new.sh; 0; 2px"
    );
}
