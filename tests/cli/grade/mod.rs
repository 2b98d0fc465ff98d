//! `judge grade`.

mod blame;
mod course;
mod downloads;
mod feedback;
mod reruns;
mod submissions;
mod whole_class;
