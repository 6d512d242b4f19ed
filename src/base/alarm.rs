//! Tells a search that its time is up, so that the search need never read the clock.
//!
//! A thread sleeps until then. A browser has none, so there the search's own checks look at the clock now
//! and then.

#[cfg(target_family = "wasm")]
pub(crate) use self::polled::Alarm;
#[cfg(target_family = "wasm")]
pub use self::polled::on_tick;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::threaded::Alarm;

#[cfg(not(target_family = "wasm"))]
mod threaded {
    use std::{
        sync::{
            Arc,
            atomic::{AtomicBool, Ordering::Relaxed},
            mpsc::{self, RecvTimeoutError},
        },
        thread,
        time::Duration,
    };

    #[derive(Clone, Debug)]
    pub(crate) struct Alarm {
        has_rung: Arc<AtomicBool>,
        /// The thread ends when the last clone of this is dropped.
        _keep_waiting: Option<mpsc::Sender<()>>,
    }

    impl Alarm {
        pub fn after(time: Option<Duration>) -> Self {
            let has_rung = Arc::new(AtomicBool::new(time == Some(Duration::ZERO)));
            let keep_waiting = time.filter(|time| !time.is_zero()).map(|time| {
                let ((keep_waiting, run_over), has_rung) = (mpsc::channel(), has_rung.clone());
                thread::spawn(move || {
                    let is_up = run_over.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                    has_rung.store(is_up, Relaxed);
                });
                keep_waiting
            });
            Self { has_rung, _keep_waiting: keep_waiting }
        }

        #[inline]
        pub fn has_rung(&self) -> bool {
            self.has_rung.load(Relaxed)
        }
    }
}

#[cfg(target_family = "wasm")]
mod polled {
    use std::{
        cell::{Cell, RefCell},
        time::Duration,
    };

    use web_time::Instant;

    /// The clock is read about this often, however quickly the checks come.
    const TICK: Duration = Duration::from_millis(1);
    /// If checks suddenly come slowly, no more than these go by before the clock is read.
    const MOST_CHECKS: u32 = 512;

    type Listener = Box<dyn FnMut(Instant)>;

    thread_local! {
        /// When the clock was last read.
        static NOW: Cell<Option<Instant>> = const { Cell::new(None) };
        /// The checks from one reading to the next, and those that are left.
        static STRIDE: Cell<u32> = const { Cell::new(1) };
        static LEFT: Cell<u32> = const { Cell::new(0) };
        static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) };
    }

    /// Has every search call `listener` whenever it reads the clock, which is its only chance to show progress.
    pub fn on_tick(listener: impl FnMut(Instant) + 'static) {
        LISTENER.set(Some(Box::new(listener)));
    }

    #[derive(Clone, Debug)]
    pub(crate) struct Alarm(Option<Instant>);

    impl Alarm {
        pub fn after(time: Option<Duration>) -> Self {
            Self(time.and_then(|time| tick().checked_add(time)))
        }

        #[inline]
        pub fn has_rung(&self) -> bool {
            match LEFT.get().checked_sub(1) {
                Some(left) => LEFT.set(left),
                None => drop(tick()),
            }
            self.0.is_some() && self.0 <= NOW.get()
        }
    }

    #[cold]
    fn tick() -> Instant {
        let now = Instant::now();
        let is_early = NOW.replace(Some(now)).is_some_and(|before| now - before < TICK);
        STRIDE.set(if is_early {
            MOST_CHECKS.min(2 * STRIDE.get())
        } else {
            STRIDE.get().div_ceil(4)
        });
        LEFT.set(STRIDE.get() - 1);
        LISTENER.with_borrow_mut(|listener| listener.iter_mut().for_each(|hear| hear(now)));
        now
    }
}
