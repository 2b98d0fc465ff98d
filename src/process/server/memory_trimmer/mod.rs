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

/// A fault maps nothing beyond its own mapping, so the code is cut into ones of this many pages.
const STRIPE_PAGES: usize = 4;
const MAX_RESIDENT_BYTES: usize = 2 << 20;
/// Bringing the code back takes as long as a tiny case, so a series of those is seldom trimmed.
const TRIM_INTERVAL: Duration = Duration::from_millis(250);
/// After a run this long, that cost is small.
const LONG_RUN: Duration = Duration::from_millis(25);

pub struct MemoryTrimmer {
    /// The read-only parts of this binary and its libraries, which can be read back from the disk.
    code: Vec<Range<usize>>,
    statm: Option<File>,
    next_trim: Instant,
    last_start: Instant,
}

impl MemoryTrimmer {
    pub fn new() -> Self {
        let mut code: Vec<Range<usize>> = Vec::new();
        // SAFETY: the callback gets `code`, which outlives the call.
        unsafe { libc::dl_iterate_phdr(Some(collect_code), (&raw mut code).cast()) };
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
            next_trim: Instant::now(),
            last_start: Instant::now(),
        }
    }

    /// Call this just before starting a program.
    pub fn trim(&mut self) {
        let now = Instant::now();
        let is_affordable = now >= self.next_trim || now >= self.last_start + LONG_RUN;
        if is_affordable && !self.is_small() {
            self.release_memory();
            self.next_trim = now + TRIM_INTERVAL;
        }
        self.last_start = now;
    }

    /// Lets go of the code that has run so far, and has the kernel forget the peak.
    fn release_memory(&self) {
        for range in &self.code {
            advise(range.clone(), libc::MADV_DONTNEED);
        }
        // The paths that a compiler used may have taken a megabyte of the heap.
        #[cfg(target_env = "gnu")]
        // SAFETY: the call takes no pointer, and gives back only memory that is free.
        unsafe {
            libc::malloc_trim(0)
        };
        let _ = std::fs::write("/proc/self/clear_refs", "5");
    }

    fn is_small(&self) -> bool {
        self.resident_pages()
            .is_some_and(|pages| pages * page_size() <= MAX_RESIDENT_BYTES)
    }

    fn resident_pages(&self) -> Option<usize> {
        let mut buffer = [0; 128];
        let length = self.statm.as_ref()?.read_at(&mut buffer, 0).ok()?;
        let line = str::from_utf8(&buffer[..length]).ok()?;
        line.split(' ').nth(1)?.parse().ok()
    }
}

fn advise(range: Range<usize>, advice: c_int) {
    // SAFETY: the range is a read-only view of a file, so dropping its pages loses nothing.
    unsafe { libc::madvise(range.start as *mut c_void, range.len(), advice) };
}

/// The loader calls this for the binary and for each library.
unsafe extern "C" fn collect_code(
    object: *mut libc::dl_phdr_info,
    _size: usize,
    code: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a valid description.
    let object = unsafe { &*object };
    // SAFETY: `code` is the vector from `new`.
    let code = unsafe { &mut *code.cast::<Vec<Range<usize>>>() };
    // SAFETY: the description holds that many headers.
    let headers = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    let page = page_size();
    for header in headers {
        let is_read_only = header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0;
        if !is_read_only {
            continue;
        }
        let start = (object.dlpi_addr + header.p_vaddr) as usize;
        let end = start + header.p_memsz as usize;
        // Whole pages only, since the next segment may share the last one.
        let pages = start.next_multiple_of(page)..end / page * page;
        if pages.len() > STRIPE_PAGES * page {
            code.push(pages);
        }
    }
    0
}
