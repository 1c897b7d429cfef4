//! A discarded pixel runs on for its neighbours, also on a GPU that would end it at once.

use naga::{Expression, SampleLevel, Statement};

use super::*;

/// Whether a pixel that has met `discard` can get to a derivative or to a sample at an implicit level, by
/// naga's reading of the text. Software drivers forgive that, so no picture would show it.
fn compares_after_discard(wgsl: &str) -> bool {
    /// `dead` says whether a discarded pixel can be here, and `left` whether one has returned or jumped.
    fn walk(
        module: &naga::Module,
        body: &naga::Function,
        block: &naga::Block,
        dead: &mut bool,
        left: &mut bool,
    ) -> bool {
        let mut found = false;
        for statement in block {
            let mut either = |blocks: Vec<&naga::Block>, dead: &mut bool| {
                let before = std::mem::take(dead);
                for block in blocks {
                    let mut inner = before;
                    found |= walk(module, body, block, &mut inner, left);
                    *dead |= inner;
                }
            };
            match statement {
                Statement::Kill => *dead = true,
                Statement::Return { .. } => *left |= std::mem::take(dead),
                Statement::Block(inner) => either(vec![inner], dead),
                Statement::If { accept, reject, .. } => either(vec![accept, reject], dead),
                Statement::Switch { cases, .. } => {
                    either(cases.iter().map(|case| &case.body).collect(), dead)
                }
                Statement::Loop { body, .. } => (0..2).for_each(|_| either(vec![body], dead)),
                Statement::Call { function, .. } => {
                    let (callee, mut returned) = (&module.functions[*function], false);
                    found |= walk(module, callee, &callee.body, dead, &mut returned);
                    *dead |= returned;
                }
                Statement::Emit(range) if *dead => {
                    found |= range.clone().any(|id| {
                        matches!(
                            body.expressions[id],
                            Expression::Derivative { .. }
                                | Expression::ImageSample {
                                    level: SampleLevel::Auto | SampleLevel::Bias(_),
                                    ..
                                }
                        )
                    });
                }
                _ => {}
            }
        }
        found
    }
    assert!(wgsl.contains("discard;"), "nothing is discarded in\n{wgsl}");
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let mut functions = module.functions.iter().map(|(_, function)| function);
    functions.any(|function| walk(&module, function, &function.body, &mut false, &mut false))
}

shader! {
    fn cut_columns(limit: f32) {
        if frag_coord().x < limit { discard(); }
    }

    fn slope() -> f32 {
        dpdx_fine(frag_coord().x * 2.0)
    }

    #[wgsl("fn their_slope(x: f32) -> f32 { return dpdxFine(x); }")]
    fn their_slope(x: f32) -> f32;
}

#[test]
fn the_reader_of_wgsl_finds_the_fault() {
    let cut = "fn cut(x: f32) { if x < 0.0 { discard; return; } }";
    assert!(compares_after_discard(&format!("{cut} fn f(x: f32) -> f32 {{ cut(x); return dpdx(x); }}")));
    assert!(!compares_after_discard(&format!(
        "{cut} fn f(x: f32) -> f32 {{ let d = dpdx(x); cut(x); return d; }}"
    )));
}

#[test]
fn nothing_compares_neighbours_after_the_real_discard() {
    let (photo, yes) = (photo(), Uniform::new(true));
    // Each throws away the first three columns, and gives 2 in the others.
    let shaders = [
        shader!(|_uv: Vec2| {
            if frag_coord().x < 3.0 {
                discard();
            }
            vec4(dpdx_fine(frag_coord().x * 2.0))
        }),
        shader!(|_uv: Vec2| {
            cut_columns(3.0);
            vec4(slope())
        }),
        shader!(|_uv: Vec2| {
            cut_columns(3.0);
            vec4(their_slope(frag_coord().x * 2.0))
        }),
        shader!(|uv: Vec2| {
            cut_columns(3.0);
            vec4(2.0 * photo.sample(uv).a)
        }),
        shader!(|_uv: Vec2| {
            let mut sum = 0.0;
            for turn in 0..4 {
                sum += dpdx_fine(frag_coord().x * 0.5 + sum);
                cut_columns(turn as f32);
            }
            vec4(sum)
        }),
        shader!(|_uv: Vec2| {
            cut_columns(3.0);
            if yes {
                return vec4(slope());
            }
            vec4(slope() * 7.0)
        }),
        shader!(|_uv: Vec2| {
            cut_columns(3.0);
            if yes {
                return vec4(slope());
            } else {
                return vec4(slope() * 7.0);
            }
        }),
        shader!(|_uv: Vec2| {
            cut_columns(1.0);
            let found = slope();
            cut_columns(3.0);
            vec4(found)
        }),
    ];
    for shader in shaders {
        let wgsl = RenderProgram::fullscreen(&shader).wgsl().unwrap();
        assert!(!compares_after_discard(&wgsl) && !compares_after_discard(&shader.wgsl().unwrap()), "{wgsl}");
        let image = gpu().render(&shader, 6, 2).unwrap();
        let row = [0.0, 0.0, 0.0, 2.0, 2.0, 2.0].map(Vec4::splat);
        assert_eq!(image.pixels().collect::<Vec<_>>(), [row, row].concat(), "{wgsl}");
    }
}

#[test]
fn a_material_with_an_alpha_test_discards_last() {
    let material = Material::standard().map(Map::Normal, &photo()).alpha_test(0.5).build().unwrap();
    assert!(!compares_after_discard(&material.wgsl().unwrap()));
}

#[test]
fn a_discard_that_nothing_needs_neighbours_after_stays_where_it_is() {
    let shader = shader!(|uv: Vec2| {
        let width = fwidth(uv.x);
        cut_columns(3.0);
        vec4(width)
    });
    lacks(&shader.wgsl().unwrap(), &["discarded"]);
}

#[test]
fn a_discarded_pixel_writes_nothing_while_it_runs_on() {
    let (before, after) = (Buffer::<u32>::zeroed(6), Buffer::<u32>::zeroed(6));
    let (counts, tickets) = (Buffer::<Atomic<u32>>::zeroed(2), Buffer::<u32>::zeroed(6));
    let picture = Texture2d::blank(gpu(), [6, 1], tsl_runtime::wgpu::TextureFormat::Rgba8Unorm).unwrap();
    let marks = picture.storage().unwrap();
    shader! {
        fn mark(cells: &Buffer<u32>) {
            cells[frag_coord().x as u32] = 1;
        }
    }
    let shader = shader!(|_uv: Vec2| {
        let column = frag_coord().x as u32;
        mark(&before);
        cut_columns(3.0);
        mark(&after);
        marks.store(uvec2(column, 0), vec4(1.0));
        tickets[column] = 1 + counts[0].fetch_add(1);
        if column >= 2 {
            loop {
                let seen = counts[1].load();
                if counts[1].compare_exchange_weak(seen, seen + 10).1 {
                    break;
                }
            }
        }
        vec4(slope())
    });
    let gpu = gpu();
    gpu.render(&shader, 6, 1).unwrap();
    assert_eq!(before.read(gpu).unwrap(), [1; 6]);
    assert_eq!(after.read(gpu).unwrap(), [0, 0, 0, 1, 1, 1]);
    assert_eq!(counts.read(gpu).unwrap(), [Atomic(3), Atomic(30)]);
    let mut tickets = tickets.read(gpu).unwrap();
    tickets[3..].sort_unstable();
    assert_eq!(tickets, [0, 0, 0, 1, 2, 3]);
    assert_eq!(
        picture.read(gpu).unwrap().pixels().collect::<Vec<_>>(),
        [0.0, 0.0, 0.0, 1.0, 1.0, 1.0].map(Vec4::splat)
    );
}
