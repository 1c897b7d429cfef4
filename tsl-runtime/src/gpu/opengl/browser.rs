//! What WebGL2 needs of the page, and WebGPU does not.

use std::task::Waker;

use wgpu::web_sys::wasm_bindgen::closure::Closure;
use wgpu::web_sys::{OffscreenCanvas, js_sys};

/// A surface that nobody sees. WebGL2 has no adapter without one.
pub fn hidden_surface(instance: &wgpu::Instance) -> Option<wgpu::Surface<'static>> {
    instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(OffscreenCanvas::new(1, 1).ok()?)).ok()
}

/// WebGL2 tells of finished work only to those who ask, and only once the page has had its turn.
pub fn wake_soon(waker: Waker) {
    let set_timeout = js_sys::Reflect::get(&js_sys::global(), &"setTimeout".into());
    let wake = Closure::once_into_js(move || waker.wake());
    let timer = set_timeout.and_then(|set| js_sys::Function::from(set).call1(&js_sys::global(), &wake));
    timer.expect("windows and workers have timers, and nothing else has WebGL2");
}
