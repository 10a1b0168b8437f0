"""Measure the input latency of each lab (an interactive figure): ``python -m benchmarks.labs``.

Latency runs from the input event until the figure's plot and text are laid out, excluding paint.
It depends on system load, so the last column gives the page's mean CPU time per event.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import CDPSession, sync_playwright

from benchmarks.markdown import print_header, print_row
from tools.chromium import launch_browser
from tools.labs.gallery import build_all_labs, write_gallery

EVENT_COUNT = 60
MAX_MEDIAN_LATENCY_MS = 16

# Returns the latencies in ms, by control name. A control is a slider, checkbox or radio group.
MEASURE_LATENCY_SCRIPT = """async (lab, eventCount) => {
    const runAndAwaitRender = action => new Promise(resolve => {
        lab.addEventListener('lab-rendered', resolve, {once: true});
        action();
    });
    const inputs = [...lab.querySelectorAll('input:not([type=number])')];
    const latencies = {};
    lab.scrollIntoView();
    for (const name of new Set(inputs.map(input => input.name))) {
        const group = inputs.filter(input => input.name === name);
        const samples = (latencies[name.replace('_input', '')] = []);
        for (let step = 1; step <= eventCount; step++) {
            const input = group[step % group.length];
            // Golden-ratio increments cover a slider's whole range, and never repeat a value.
            const offset = (step * 0.618034) % 1;
            if (input.type === 'range') input.value = +input.min + offset * (input.max - input.min);
            else input.checked = !input.checked;
            await new Promise(requestAnimationFrame);
            const start = performance.now();
            await runAndAwaitRender(() => input.dispatchEvent(new Event('input', {bubbles: true})));
            lab.getBoundingClientRect();
            samples.push(performance.now() - start);
        }
        await runAndAwaitRender(() => lab.querySelector('form').reset());
    }
    return latencies;
}"""


def get_cpu_time_ms(cdp_session: CDPSession) -> float:
    """Return the CPU time that the page's main thread has used so far."""
    metrics = cdp_session.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def main() -> None:
    labs = build_all_labs()
    with TemporaryDirectory() as directory, sync_playwright() as playwright:
        browser = launch_browser(playwright)
        page = browser.new_page()
        page.goto(write_gallery(Path(directory), labs).as_uri())
        # labs.js sets `view` on a lab's element when Vega has rendered it.
        page.wait_for_function("[...document.querySelectorAll('.lab')].every(lab => lab.view)")
        cdp_session = page.context.new_cdp_session(page)
        cdp_session.send("Performance.enable", {"timeDomain": "threadTicks"})
        print(f"Chromium {browser.version}, {EVENT_COUNT} input events on each control")
        print(f"The target is a median latency of at most {MAX_MEDIAN_LATENCY_MS} ms\n")
        timing_headings = "Median, ms", "90th percentile, ms"
        print_header("Lab", "Control", *timing_headings, "Target", "CPU per event, ms")
        for name in labs:
            cpu_start_ms = get_cpu_time_ms(cdp_session)
            lab = page.locator(f"#{name} .lab")
            latencies_by_control = lab.evaluate(MEASURE_LATENCY_SCRIPT, EVENT_COUNT)
            total_event_count = EVENT_COUNT * len(latencies_by_control)
            cpu_ms = (get_cpu_time_ms(cdp_session) - cpu_start_ms) / total_event_count
            for control, samples_ms in latencies_by_control.items():
                median, percentile_90 = np.percentile(samples_ms, [50, 90])
                status = "met" if median <= MAX_MEDIAN_LATENCY_MS else "missed"
                timings = f"{median:.1f}", f"{percentile_90:.1f}"
                print_row(f"`{name}`", control, *timings, status, f"{cpu_ms:.1f}")


if __name__ == "__main__":
    main()
