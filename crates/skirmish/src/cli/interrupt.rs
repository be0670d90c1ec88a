//! Ctrl-C. The first asks for the result so far, where there can be one; any other ends the program.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

/// The exit code by which a shell shows that Ctrl-C has ended a program.
pub(super) const EXIT_CODE: u8 = 130;

/// Whether the work in hand can stop early with a partial result.
static STOPPABLE: AtomicBool = AtomicBool::new(false);
static PRESSED: AtomicBool = AtomicBool::new(false);

/// Says whether the work from now on stops early once Ctrl-C [was pressed](was_pressed).
pub(super) fn set_stoppable(is_stoppable: bool) {
    static HANDLER: Once = Once::new();
    if is_stoppable {
        // This fails if the signal is ignored, as in a background job, or if the host handles it. Both must stay so.
        HANDLER.call_once(|| _ = ctrlc::try_set_handler(on_press));
    }
    STOPPABLE.store(is_stoppable, Ordering::Relaxed);
}

fn on_press() {
    if !STOPPABLE.load(Ordering::Relaxed) || PRESSED.swap(true, Ordering::Relaxed) {
        die();
    }
}

/// Whether Ctrl-C has been pressed during the present command.
pub(super) fn was_pressed() -> bool {
    PRESSED.load(Ordering::Relaxed)
}

/// Forgets a press during an earlier command of the same process.
pub(super) fn reset() {
    PRESSED.store(false, Ordering::Relaxed);
}

/// Ends the process by the signal itself. After a mere exit code, a shell would go on with its loop or script.
pub(super) fn die() -> ! {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    std::process::exit(EXIT_CODE.into())
}
