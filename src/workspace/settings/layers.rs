//! Lets one layer of settings fall back on another, with no second list of the keys.

/// Declares a struct whose fields are all `Option`s, exactly as it is written, and gives it `or`.
macro_rules! layered {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[$field_attribute:meta])* pub $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$attribute])*
        pub struct $name {
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        impl $name {
            /// Takes each field that is unset from `base`.
            fn or(self, base: Self) -> Self {
                Self {
                    $($field: self.$field.or(base.$field),)*
                }
            }
        }
    };
}

pub(super) use layered;
