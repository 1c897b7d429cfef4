//! Objects.

use tsl_runtime::prelude::*;
use tsl_runtime::render::{Instance, Instances, Object};

use super::{Assets, Outcome, find, format, placement, pose, sprite, surroundings};

impl Assets<'_> {
    pub(super) fn object(&self, source: &format::Object, fog: Option<&format::Fog>) -> Outcome<Object> {
        let instance = |source: &format::Instance| Instance {
            transform: placement(&source.placement),
            color: source.color.map_or(Vec3::ONE, Vec3::from).extend(1.0),
        };
        let material = surroundings::fogged(self.material(&source.material)?, &source.material, fog);
        let transform = placement(&source.placement);
        let mut object = match (&source.mesh, &source.sprite) {
            (Some(name), None) => {
                Object::new(find("mesh", &self.meshes, name)?, &material.build()?).at(transform)
            }
            (None, Some(settings)) => sprite::sprite(material, settings, transform)?,
            _ => return Err("it needs either a `mesh` or a `sprite`".into()),
        };
        object.instances =
            source.instances.as_ref().map(|all| Instances::new(&Vec::from_iter(all.iter().map(instance))));
        (object.casts_shadow, object.receives_shadow) = (source.cast_shadow, source.receive_shadow);
        pose::posed(object, source)
    }
}
