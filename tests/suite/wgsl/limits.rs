//! Shaders at the stated limits work, and those beyond get an error. Test threads have a 2 MB stack,
//! on which naga by itself overflows long before.

use std::panic::Location;

use tsl_runtime::__private::graph::{Argument, Builder, Closed, Field, Op, Scalar, Struct, Type, ValueId};

use super::*;

/// `|n: u32|` with a body too large or too deep to write out.
#[track_caller]
fn built(body: impl FnOnce(&mut Builder, ValueId) -> ValueId) -> Shader<fn(u32) -> u32> {
    let mut code = Builder::new("built", Location::caller());
    let n = code.param("n", Type::U32);
    let result = body(&mut code, n);
    code.return_(Some(result));
    Shader::from_function(Ok(code.finish(Type::U32)))
}

fn with_number(code: &mut Builder, op: Op, value: ValueId, number: u32) -> ValueId {
    let number = code.scalar(Scalar::U32, number);
    code.op(op, &[value, number])
}

#[track_caller]
fn too_large<F: tsl_runtime::Signature>(shader: &Shader<F>, words: &str) {
    let error = shader.wgsl().unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.message().contains(words), "{error}");
    assert_eq!(error.location().unwrap().file(), file!());
}

/// Counts the levels whose number is below `n`. Every third is a loop of one turn or none.
fn nested(levels: u32) -> Shader<fn(u32) -> u32> {
    // The time of Mesa's GLSL compiler doubles with each loop in a loop.
    let stride = if crate::support::is_opengl() { 6 } else { 3 };
    built(|code, n| {
        let zero = code.scalar(Scalar::U32, 0);
        let count = code.declare("count", zero);
        let open = |level| {
            let enters = with_number(code, Op::Gt, n, level);
            let turns = code.cast(enters, Scalar::U32);
            let range = (level % stride == 0).then(|| code.open_range(zero, turns));
            if range.is_none() {
                code.open();
            }
            let next = code.scalar(Scalar::U32, level + 1);
            code.store(count, next);
            (enters, range)
        };
        for (enters, range) in Vec::from_iter((0..levels).map(open)).into_iter().rev() {
            let (body, label) = (code.close(), code.label());
            match range {
                Some(_) => code.repeat(label, range, body),
                None => code.branch(enters, body, Closed::default()),
            }
        }
        code.load(count)
    })
}

#[test]
fn nesting() {
    gives(&nested(60), &[(0, 0), (31, 31), (99, 60)]);
    too_large(&nested(61), "the limit is 60 levels");
}

/// `if n == 0 { 0 } else if n == 1 { 7 } else ..`
fn chain(arms: u32) -> Shader<fn(u32) -> u32> {
    built(|code, n| {
        let result = code.declare("result", n);
        let arm = |arm| {
            let is_taken = with_number(code, Op::Eq, n, arm);
            code.open();
            let value = with_number(code, Op::Mul, n, arm + 7);
            code.store(result, value);
            let then = code.close();
            code.open();
            (is_taken, then)
        };
        for (is_taken, then) in Vec::from_iter((0..arms).map(arm)).into_iter().rev() {
            let otherwise = code.close();
            code.branch(is_taken, then, otherwise);
        }
        code.load(result)
    })
}

#[test]
fn else_if_chains() {
    gives(&chain(200), &Vec::from_iter((0..202).map(|n| (n, if n < 200 { n * (n + 7) } else { n }))));
    has(&chain(1_000).wgsl().unwrap(), &["n == 999u"]);
    too_large(&chain(1_100), "1000 arms");
}

#[test]
fn rows_of_early_exits() {
    let returns = shader!(|n: u32| {
        for k in host!(0..100_u32) {
            if n == k {
                return n * k;
            }
        }
        7
    });
    gives(&returns, &Vec::from_iter((0..102).map(|n| (n, if n < 100 { n * n } else { 7 }))));

    let cases = built(|code, n| {
        let case = |case| {
            code.open();
            let value = with_number(code, Op::Mul, n, case);
            code.return_(Some(value));
            (vec![case], code.close())
        };
        let (cases, label) = ((0..100).map(case).collect(), code.label());
        code.switch(label, n, cases, Closed::default());
        code.scalar(Scalar::U32, 7)
    });
    gives(&cases, &Vec::from_iter((0..102).map(|n| (n, if n < 100 { n * n } else { 7 }))));
}

#[test]
fn long_expressions() {
    let sum = built(|code, n| (0..1_500).fold(n, |sum, term| with_number(code, Op::Add, sum, term)));
    gives(&sum, &[(1, 1 + 1_499 * 750)]);
    let calls = built(|code, n| (0..600).fold(n, |inner, _| code.op(Op::ReverseBits, &[inner])));
    gives(&calls, &[(5, 5)]);
    let right_nested = built(|code, n| (0..600).fold(n, |inner, _| code.op(Op::Sub, &[n, inner])));
    gives(&right_nested, &[(5, 5)]);
}

#[test]
fn a_value_reused_at_each_of_64_levels_stays_small() {
    let doubled = built(|code, n| {
        (0..64).fold(n, |value, _| {
            let high = with_number(code, Op::Shr, value, 1);
            code.op(Op::Add, &[value, high])
        })
    });
    gives(&doubled, &[(9, (0..64).fold(9_u32, |value, _| value.wrapping_add(value >> 1)))]);
    assert!(doubled.wgsl().unwrap().lines().count() < 70);
}

#[test]
fn a_huge_function_is_printed_in_pieces() {
    let step = |(sum, kept): (u32, u32), turn: u32| (sum.wrapping_mul(3) ^ turn, kept.wrapping_add(sum));
    let unrolled = |turns: u32| {
        shader!(|n: u32| {
            let (mut sum, mut kept) = (n, 0);
            for _ in 0..2 {
                let first = sum + 1;
                for turn in host!(0..turns) {
                    kept += sum;
                    sum = (sum * 3) ^ turn;
                    if host!(turn % 100 == 99) && n == turn {
                        return sum;
                    }
                }
                sum += first;
            }
            sum ^ kept
        })
    };
    let pass = |(sum, kept): (u32, u32)| {
        let (end, kept) = (0..350).fold((sum, kept), step);
        (end.wrapping_add(sum).wrapping_add(1), kept)
    };
    let (sum, kept) = pass(pass((5, 0)));
    gives(&unrolled(350), &[(5, sum ^ kept), (199, (0..200).fold((199, 0), step).0)]);
    let wgsl = unrolled(350).wgsl().unwrap();
    assert!(wgsl.split("\n\n").all(|function| function.lines().count() < 150), "{wgsl}");
    too_large(&unrolled(33_000), "the limit is 250000");
}

#[test]
fn a_function_that_cannot_be_split() {
    let tangled = shader!(|x: f32| {
        let mut sum = x;
        for _ in host!(0..8_000) {
            sum = sin(sum) * x;
        }
        workgroup_barrier();
        sum
    });
    too_large(&tangled, "the limit is 20000");
}

/// Calls nest `depth` deep, and each function calls the next `width` times.
fn calls(depth: u32, width: u32) -> Shader<fn(u32) -> u32> {
    let function = (0..depth).fold(None, |inner, _| {
        let mut code = Builder::new("level", Location::caller());
        let mut n = code.param("n", Type::U32);
        for inner in inner.iter().cycle().take(width as usize) {
            n = code.call(inner, &[Argument::Value(n)]);
        }
        let next = with_number(&mut code, Op::Add, n, 1);
        code.return_(Some(next));
        Some(code.finish(Type::U32))
    });
    Shader::from_function(Ok(function.unwrap()))
}

#[test]
fn call_depth() {
    gives(&calls(255, 1), &[(0, 255)]);
    too_large(&calls(257, 1), "the limit is 256");
    let endless = (0..20_000).fold(shader!(|n: u32| n), |inner, _| shader!(|n: u32| inner(n) + 1));
    too_large(&endless, "the limit is 256");
    let unused = (0..20_000).fold(shader!(|n: u32| n), |inner, _| shader!(|n: u32| (inner(n), n).1));
    too_large(&unused, "the limit is 256");
}

#[test]
fn calls_that_a_driver_would_never_finish_inlining() {
    assert!(calls(64, 2).wgsl().unwrap().len() < 10_000);
    let error = gpu().map(&calls(64, 2), &[0]).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.message().contains("inline"), "{error}");
}

#[test]
fn parameters_and_cases() {
    let takes = |count| built(|code, n| (1..count).fold(n, |_, _| code.param("p", Type::U32)));
    has(&takes(240).wgsl().unwrap(), &["return p_238;"]);
    too_large(&takes(241), "241 parameters");

    let matches = |count: u32| {
        built(|code, n| {
            code.open();
            code.return_(Some(n));
            let (case, label) = (code.close(), code.label());
            code.switch(label, n, vec![((1..count).collect(), case)], Closed::default());
            n
        })
    };
    has(&matches(1_023).wgsl().unwrap(), &["1022u {"]);
    too_large(&matches(16_384), "16384 cases");
}

#[test]
fn arrays() {
    let table: [u32; 2_047] = std::array::from_fn(|position| position as u32 * 3);
    has(&shader!(|i: u32| table[i]).wgsl().unwrap(), &["const TABLE = ", "6138u);"]);
    let longer = [1_u32; 2_048];
    too_large(&shader!(|i: u32| longer[i]), "2047 elements");

    let filled = shader!(|i: u32| {
        let mut row = [i; 40];
        row[i] += 1;
        row[7] + row[39]
    });
    gives(&filled, &[(7, 15)]);
    has(&shader!(|i: u32| [i; 65_535][i]).wgsl().unwrap(), &["65535"]);
    too_large(&shader!(|i: u32| [i; 65_536][i]), "the limit is 65535");
    too_large(&shader!(|i: u32| [uvec4(i); 20_000][i]), "65536 scalars");
}

#[test]
fn structs() {
    let of = |ty: Type, count: usize| {
        let fields = Vec::from_iter((0..count).map(|_| Field { name: "field", ty, interpolate: "" })).leak();
        Type::Struct(Box::leak(Box::new(Struct { name: "Shell", fields })))
    };
    let takes = |ty| built(|code, n| (code.param("shell", ty), n).1);
    let deep = |levels, width| (0..levels).fold(Type::U32, |inner, _| of(inner, width));
    has(&takes(deep(15, 1)).wgsl().unwrap(), &["struct Shell_14"]);
    too_large(&takes(deep(16, 1)), "deeper than the limit of 15");
    has(&takes(deep(1, 1_023)).wgsl().unwrap(), &["field_1022"]);
    too_large(&takes(deep(1, 1_024)), "1024 fields");
}

#[test]
fn functions_and_declarations() {
    let functions = |count: u32| {
        let all = Vec::from_iter((1..count).map(|step| shader!(|n: u32| n + step)));
        shader!(|n: u32| {
            let mut sum = n;
            for add in host!(&all) {
                sum = add(sum);
            }
            sum
        })
    };
    assert!(functions(1_000).wgsl().unwrap().matches("fn ").count() >= 1_000);
    too_large(&functions(4_097), "4097 functions; the limit is 4096");

    let structs = built(|code, n| {
        (0..4_097).fold(n, |n, position| {
            let name = format!("field{position}").leak();
            let fields = vec![Field { name, ty: Type::U32, interpolate: "" }].leak();
            let shell =
                code.construct(Type::Struct(Box::leak(Box::new(Struct { name: "Shell", fields }))), &[n]);
            let shell = code.declare("shell", shell);
            let shell = code.load(shell);
            code.part(shell, 0)
        })
    });
    too_large(&structs, "types and tables of constants; the limit is 4096");

    let buffers = Vec::from_iter((0..1_001).map(|_| Buffer::new(&[0_u32])));
    let chase = shader!(|n: u32| {
        let mut next = n;
        for buffer in host!(&buffers) {
            next = buffer[next];
        }
        next
    });
    too_large(&chase, "1001 buffers, textures and other resources; the limit is 1000");
}

/// naga's time grows with the square of the numbers that stand outside the functions.
#[test]
fn later_tables_are_functions() {
    let tables: [[u32; 700]; 5] =
        std::array::from_fn(|table| std::array::from_fn(|at| (at * 5 + table) as u32));
    let sum = shader!(|i: u32| {
        let mut sum = 0;
        for table in host!(tables) {
            sum += table[i];
        }
        sum
    });
    let wgsl = sum.wgsl().unwrap();
    assert_eq!((wgsl.matches("const TABLE").count(), wgsl.matches("fn TABLE").count()), (3, 2));
    has(&wgsl, &["alias u32x700 = array<u32, 700>;", "TABLE_2[i]", "TABLE_3()[i]"]);
}
