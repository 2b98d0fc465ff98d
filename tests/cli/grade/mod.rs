//! `judge grade`.

mod blame;
mod course;
mod downloads;
mod feedback;
mod reruns;
mod submissions;
mod uploads;
mod whole_class;
