use tsl_runtime::prelude::*;

shader! {
    fn height(p: Position<World>) -> f32 { p.to_vec3().y }
}

fn main() {
    // A local position where a world one is wanted.
    shader!(|at: Vertex| height(at.position));
    shader!(|at: Surface| -> Position<World> { at.local });
    let local = shader!(|p: Position<Local>, _: Vertex| p);
    let _ = Patch::new("wrong slot").displace_world(local);

    shader!(|p: Position<World>, at: Vertex| p + at.normal * 0.1);
    shader!(|at: Surface| at.position - at.local);
    shader!(|p: Position<World>, at: Vertex| at.to_world * p);

    // Points do not add, and a bare vector has no space.
    shader!(|p: Position<World>| p + p);
    shader!(|p: Position<World>| p + Vec3::Y);

    // Only normalising makes a normal.
    shader!(|n: Normal<World>| -> Normal<World> { n * 2.0 });
    shader!(|n: Normal<World>| n.vector);

    shader!(|mut n: Normal<World>| { n.xz *= 2.0; n });
    shader!(|n: Normal<World>| n.with_y(0.0));

    // The builtins keep spaces and kinds apart too.
    shader!(|n: Normal<World>, at: Vertex| dot(n, at.normal));
    shader!(|at: Surface| dot(at.normal, Vec3::Y));
    shader!(|at: Surface| mix(at.position, at.local, 0.5));
    shader!(|at: Surface| length(at.position));
    shader!(|at: Surface| reflect(at.view, at.normal * 2.0));
}
