//! Keeps a supervisor small, because Linux starts a child's peak memory at its parent's.
//!
//! Nearly all of a supervisor's resident memory is code that it never runs: a page fault maps the
//! neighbours too, up to megabytes of them. Left alone, that would report 6 MiB for `/bin/true`.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use rustix::param::page_size;

/// A fault maps nothing beyond its own mapping, so the code is cut into mappings of this many pages.
const STRIPE_PAGES: usize = 4;
const MAX_RESIDENT_BYTES: usize = 2 << 20;
/// Bringing the code back takes as long as a tiny case, so a series of those must not shed it each time.
const SHED_INTERVAL: Duration = Duration::from_millis(250);
/// After a run this long, that cost is small.
const LONG_RUN: Duration = Duration::from_millis(25);

pub struct Footprint {
    /// The read-only parts of this binary and its libraries, which can be read back from their files.
    code: Vec<Range<usize>>,
    statm: Option<File>,
    next_shed: Instant,
    last_start: Instant,
}

impl Footprint {
    pub fn new() -> Self {
        let mut code: Vec<Range<usize>> = Vec::new();
        // SAFETY: the callback gets `code`, which outlives the call.
        unsafe { libc::dl_iterate_phdr(Some(collect), (&raw mut code).cast()) };
        let stripe = STRIPE_PAGES * page_size();
        for range in &code {
            // Neighbours with different advice stay separate mappings.
            for start in range.clone().step_by(2 * stripe) {
                advise(start..range.end.min(start + stripe), libc::MADV_RANDOM);
            }
        }
        Self {
            code,
            statm: File::open("/proc/self/statm").ok(),
            next_shed: Instant::now(),
            last_start: Instant::now(),
        }
    }

    /// Lets go of the code that has run so far, and forgets the peak. Call it just before starting a program.
    pub fn keep_small(&mut self) {
        let is_small = || {
            self.resident_pages()
                .is_some_and(|pages| pages * page_size() <= MAX_RESIDENT_BYTES)
        };
        let (now, last_start) = (Instant::now(), self.last_start);
        if (now >= self.next_shed || now >= last_start + LONG_RUN) && !is_small() {
            self.code
                .iter()
                .for_each(|range| advise(range.clone(), libc::MADV_DONTNEED));
            // The paths that a compiler used may have taken a megabyte of the heap.
            #[cfg(target_env = "gnu")]
            // SAFETY: the call takes no pointer, and gives back only memory that is free.
            unsafe {
                libc::malloc_trim(0)
            };
            let _ = std::fs::write("/proc/self/clear_refs", "5");
            self.next_shed = now + SHED_INTERVAL;
        }
        self.last_start = now;
    }

    fn resident_pages(&self) -> Option<usize> {
        let mut line = [0; 128];
        let length = self.statm.as_ref()?.read_at(&mut line, 0).ok()?;
        str::from_utf8(&line[..length])
            .ok()?
            .split(' ')
            .nth(1)?
            .parse()
            .ok()
    }
}

fn advise(range: Range<usize>, advice: c_int) {
    // SAFETY: the range is a read-only view of a file, so dropping its pages loses nothing.
    unsafe { libc::madvise(range.start as *mut c_void, range.len(), advice) };
}

unsafe extern "C" fn collect(
    object: *mut libc::dl_phdr_info,
    _size: usize,
    code: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a valid description, and `code` is the vector from `new`.
    let (object, code) = unsafe { (&*object, &mut *code.cast::<Vec<Range<usize>>>()) };
    // SAFETY: as above; the description holds that many headers.
    let headers = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    let page = page_size();
    for header in headers
        .iter()
        .filter(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0)
    {
        let start = (object.dlpi_addr + header.p_vaddr) as usize;
        // Whole pages only, since the next segment may share the last one.
        let pages = start.next_multiple_of(page)..(start + header.p_memsz as usize) / page * page;
        code.extend((pages.len() > STRIPE_PAGES * page).then_some(pages));
    }
    0
}
