//! `judge grade`.

mod blame;
mod class_page;
mod course;
mod downloads;
mod feedback;
mod reruns;
mod student_page;
mod submissions;
mod uploads;
mod whole_class;
