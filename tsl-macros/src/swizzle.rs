//! Reads the names of swizzles, flips and sets, in all three alphabets.
//!
//! Any of these names may also be a struct's field or method. So a bad one is not an error here: it
//! is a message that rustc shows if the receiver turns out to be a vector.

const ALPHABETS: [&str; 3] = ["xyzw", "rgba", "stpq"];
const WIDTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letter {
    /// In lower case.
    pub spelled: char,
    /// From 0 for x to 3 for w.
    pub component: u8,
    alphabet: usize,
}

impl Letter {
    fn new(spelled: char) -> Option<Self> {
        let found = |(alphabet, letters): (usize, &&str)| Some((alphabet, letters.find(spelled)? as u8));
        let (alphabet, component) = ALPHABETS.iter().enumerate().find_map(found)?;
        Some(Self { spelled, component, alphabet })
    }
}

/// The letters of a name in their order, or what is wrong with it.
pub type Mask = Result<Vec<Letter>, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Read,
    Flip,
    Set,
}

/// `v.name`. None if the name is too far from a swizzle to be meant as one.
pub fn field(name: &str, is_assigned: bool) -> Option<Mask> {
    is_plausible(name).then(|| {
        let letters = letters(name, name, str::to_lowercase)?;
        if letters.len() > WIDTH {
            return Err(format!("`{name}` has {} components, and a vector has at most four", letters.len()));
        }
        if let Some(other) = letters.iter().find(|letter| letter.alphabet != letters[0].alphabet) {
            let [first, second] = [letters[0].alphabet, other.alphabet].map(|alphabet| ALPHABETS[alphabet]);
            let spell = |alphabet: &str| -> String {
                letters
                    .iter()
                    .map(|letter| char::from(alphabet.as_bytes()[usize::from(letter.component)]))
                    .collect()
            };
            return Err(format!(
                "`{name}` mixes {first} and {second}: write `{}` or `{}`",
                spell(first),
                spell(second)
            ));
        }
        match repeated(&letters).filter(|_| is_assigned) {
            Some([letter, _]) => Err(format!("`{name}` names `{letter}` twice, so it cannot be assigned")),
            None => Ok(letters),
        }
    })
}

/// `v.name(..)`. None if the name is too far from a swizzle, flip or set to be meant as one.
pub fn method(name: &str) -> Option<(Method, Mask)> {
    // `with_` is glam's spelling of a set.
    for (method, verb) in [(Method::Flip, "flip"), (Method::Set, "set"), (Method::Set, "with_")] {
        let Some(rest) = name.strip_prefix(verb) else { continue };
        let snake = rest.strip_prefix('_').or((verb == "with_").then_some(rest));
        let letters = snake.unwrap_or(rest);
        let case = if snake.is_some() { str::to_lowercase } else { str::to_uppercase };
        let mask = distinct(name, verb, letters, case);
        // `flip_k` and `setK` are slips, where `sets` is a word.
        let is_slip =
            if letters.chars().count() == 1 { rest != "s" || snake.is_some() } else { is_plausible(letters) };
        return (mask.is_ok() || is_slip).then_some((method, mask));
    }
    // `abs` and `sqrt` are builtins, and any other name with an unknown letter is a missing method.
    let is_swizzle =
        !matches!(name, "abs" | "sqrt") && name.chars().all(|letter| Letter::new(letter).is_some());
    Some((Method::Read, field(name, false).filter(|_| is_swizzle)?))
}

/// The mask of a flip or a set, which may mix alphabets because its order does not matter.
fn distinct(name: &str, verb: &str, mask: &str, case: fn(&str) -> String) -> Mask {
    if mask.is_empty() {
        return Err(format!("`{name}` names no component: write `{verb}X`, `{verb}XY` or the like"));
    }
    let letters = letters(name, mask, case)?;
    match repeated(&letters).map(|pair| pair.map(|letter| case(&letter.to_string()))) {
        Some([first, second]) if first == second => Err(format!("`{name}` names `{first}` twice")),
        Some([first, second]) => Err(format!("`{name}` names one component twice: `{first}` is `{second}`")),
        None => Ok(letters),
    }
}

/// The letters of `mask`, which ends `name` and must be in this `case`.
fn letters(name: &str, mask: &str, case: fn(&str) -> String) -> Mask {
    let letter = |spelled: char| {
        let [first, second, third] = ALPHABETS.map(case);
        Letter::new(spelled.to_ascii_lowercase())
            .ok_or_else(|| format!("`{spelled}` is not a component: use {first}, {second} or {third}"))
    };
    let letters = mask.chars().map(letter).collect::<Mask>()?;
    match case(mask) {
        right if right == mask => Ok(letters),
        right => Err(format!(
            "`{name}` has letters in the wrong case: write `{}{right}`",
            &name[..name.len() - mask.len()]
        )),
    }
}

/// Whether `name` is a mask or a slip of one, and no word such as `gray`, `size` or `fuzz`.
fn is_plausible(name: &str) -> bool {
    let name = name.to_lowercase();
    let letters: Vec<_> = name.chars().filter_map(Letter::new).collect();
    let has_one_alphabet = letters.iter().all(|letter| letter.alphabet == letters[0].alphabet);
    match name.chars().count() - letters.len() {
        0 => {
            has_one_alphabet || !name.contains('a') || letters.is_sorted_by(|a, b| a.component < b.component)
        }
        1 => {
            let starts_as_mask = name.starts_with(|first| Letter::new(first).is_some());
            starts_as_mask
                && has_one_alphabet
                && letters.len() < WIDTH
                && !name.contains(['e', 'i', 'o', 'u'])
        }
        _ => false,
    }
}

/// The first two letters that name one component.
fn repeated(letters: &[Letter]) -> Option<[char; 2]> {
    letters.iter().enumerate().find_map(|(position, second)| {
        let first = letters[..position].iter().find(|first| first.component == second.component)?;
        Some([first.spelled, second.spelled])
    })
}

/// The components of a flip or set in the order x, y, z, w, each with its position in the name.
pub fn sorted(letters: &[Letter]) -> Vec<(u8, u8)> {
    let mut pairs: Vec<_> = letters.iter().map(|letter| letter.component).zip(0..).collect();
    pairs.sort_unstable();
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalised(name: &str) -> (Method, Vec<(u8, u8)>) {
        let (method, mask) = method(name).unwrap();
        (method, sorted(&mask.unwrap()))
    }

    #[test]
    fn masks_sort_by_component_and_not_as_text() {
        assert_eq!(normalised("flipWX"), (Method::Flip, vec![(0, 1), (3, 0)]));
        assert_eq!(normalised("flipTS"), (Method::Flip, vec![(0, 1), (1, 0)]));
        assert_eq!(normalised("flip_xb"), (Method::Flip, vec![(0, 0), (2, 1)]));
        assert_eq!(normalised("with_ax"), (Method::Set, vec![(0, 1), (3, 0)]));
        assert_eq!(normalised("setABGR"), (Method::Set, vec![(0, 3), (1, 2), (2, 1), (3, 0)]));
    }

    #[test]
    fn builtins_and_words_are_not_masks() {
        for name in
            "abs sqrt step normalize swap wrap gray set_position set_id setup flipped with_hue".split(' ')
        {
            assert_eq!(method(name), None, "{name}");
        }
        for name in "fuzz size mass pos top star ray part area tag max len id uv n".split(' ') {
            assert_eq!(field(name, false), None, "{name}");
        }
    }

    #[test]
    fn slips_are_explained() {
        for name in ["xg", "zyr", "xyza", "rgbw", "xk", "rgbd", "XY", "xyzwx"] {
            assert!(matches!(field(name, false), Some(Err(_))), "{name}");
        }
    }
}
