use super::*;

#[test]
fn none_takes_its_type_from_later_code() {
    as_in_rust!(0..8, |n: i32| {
        let mut best = None;
        for i in 0..n {
            let t = ((i - 3) * (i - 3)) as f32;
            match best {
                Some((nearest, _)) if nearest <= t => {}
                _ => best = Some((t, i)),
            }
        }
        best
    });
}

#[test]
fn option_has_the_methods_of_std() {
    as_in_rust!(0..4, |n: u32| {
        let (a, b) = ((n & 1 == 1).then_some(vec2(n as f32, 1.0)), if n > 1 { Some(Vec2::Y) } else { None });
        let tests = (a.is_some(), b.is_none(), a.unwrap_or(Vec2::X), b.unwrap_or_default());
        (tests, a.or(b), a.and(b), a.xor(b), a.zip(b), a.ok_or(n), Some(a).flatten(), a.as_ref().copied())
    });
    as_in_rust!([None, Some(1)], |given: Option<i32>| {
        let mut slots = [given; 4];
        let before = (slots[0].take(), slots[1].replace(7), *slots[2].get_or_insert(8), *slots[3].insert(9));
        (before, slots)
    });
}

#[test]
fn result_has_the_methods_of_std() {
    as_in_rust!([Ok(1.5), Err(3)], |given: Result<f32, u32>| {
        let (unit, other): (Result<(), u32>, Result<f32, ()>) = (Ok(()), Err(()));
        let inside = if given.is_ok() { given.unwrap() } else { given.unwrap_err() as f32 };
        let defaults = (given.unwrap_or(2.0), given.unwrap_or_default());
        (given.is_err(), given.ok(), given.err(), inside, defaults, given.and(unit), given.or(other))
    });
}

#[test]
fn closures_run_only_when_they_are_needed() {
    as_in_rust!([None, Some(vec2(1.0, 2.0)), Some(Vec2::NEG_X)], |given: Option<Vec2>| {
        let mut calls = 0;
        let mapped = given.map(|v| {
            calls += 1;
            v.x + v.y
        });
        let other = given.unwrap_or_else(|| {
            calls += 10;
            Vec2::ONE
        });
        let tests = (given.is_some_and(|v| v.x > 0.0), given.is_none_or(|v| v.y > 0.0));
        let values = (given.map_or(7.0, |v| v.y), given.map_or_else(|| -other.x, |v| v.x));
        let chained =
            given.filter(|v| v.x < 0.0).or_else(|| Some(other)).and_then(|v| (v.y > 0.0).then(|| v.y));
        let mut slot = mapped;
        let filled = *slot.get_or_insert_with(|| 5.0);
        let sure = slot.unwrap_or_else(|| unreachable!());
        (calls, mapped, tests, values, chained, given.ok_or_else(|| calls), filled + sure)
    });
    as_in_rust!([Ok(1.5), Ok(-1.0), Err(3), Err(4)], |given: Result<f32, u32>| {
        let tests = (given.is_ok_and(|x| x > 0.0), given.is_err_and(|code| code == 3));
        let mapped = given.map(|x| vec2(x, 1.0)).map_err(|code| code == 4);
        let values = (given.unwrap_or_else(|code| code as f32), given.map_or(0.0, |x| -x));
        let chained = given
            .and_then(|x| if x > 0.0 { Ok(x) } else { Err(9) })
            .or_else(|code| (code > 3).then_some(0.0).ok_or(()));
        (tests, mapped, values, chained, given.map_or_else(|code| code, |x| x as u32))
    });
}

shader! {
    fn halved(n: u32) -> Result<u32, i32> {
        if n % 2 == 1 { Err(-(n as i32)) } else { Ok(n / 2) }
    }

    #[inline(always)]
    fn quartered(n: u32) -> Result<u32, i32> {
        halved(halved(n)?)
    }
}

#[test]
fn a_question_mark_returns_early() {
    as_in_rust!(0..9, |n: i32| -> Option<f32> {
        let mut sum = 0;
        for i in 0..n {
            sum += (i < 6).then_some(i)? + 1;
        }
        (n != 2).then_some(())?;
        Some(sum as f32)
    });
    let shader = shader!(|n: u32| Ok(quartered(n)? as f32 + quartered(n + 2).ok().unwrap_or(1) as f32));
    gives(&shader, &[(8, Ok(3.0)), (6, Err(-3)), (5, Err(-5))]);
}
