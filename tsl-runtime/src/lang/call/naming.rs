//! The names of methods.

use std::any::type_name;
use std::cell::RefCell;

use rustc_hash::FxHashMap;

/// `Ball::area`, for a method whose type the macro does not know.
pub fn method_name<T>(method: &'static str) -> &'static str {
    thread_local! {
        /// The program's text bounds their number.
        static NAMES: RefCell<FxHashMap<[&'static str; 2], &'static str>> = RefCell::default();
    }
    let name = |&[ty, method]: &[&str; 2]| {
        let owner = ty.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(ty);
        let is_named = ty.starts_with(char::is_alphabetic);
        &*if is_named { format!("{owner}::{method}") } else { method.to_owned() }.leak()
    };
    let known = NAMES
        .try_with(|names| *names.borrow_mut().entry([type_name::<T>(), method]).or_insert_with_key(name));
    known.unwrap_or(method)
}
