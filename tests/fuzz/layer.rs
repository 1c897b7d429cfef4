//! A Vulkan layer that puts every shader through `spirv-opt -O` on its way to the driver.
//!
//! So the optimiser gets the very SPIR-V that wgpu writes, and the library runs unchanged.
//! `scripts/fuzz` builds this file by itself. The types are those of `vk_layer.h` and `vulkan_core.h`.

use std::ffi::{CStr, c_char, c_void};
use std::io::Write;
use std::mem::transmute;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

type Pointer = *const c_void;
type Lookup = unsafe extern "system" fn(Pointer, *const c_char) -> Pointer;
type CreateInstance = unsafe extern "system" fn(*const Header, Pointer, Pointer) -> i32;
type Create<Info> = unsafe extern "system" fn(Pointer, *const Info, Pointer, Pointer) -> i32;

const INSTANCE_CHAIN: i32 = 47;
const DEVICE_CHAIN: i32 = 48;
const ERROR_UNKNOWN: i32 = -13;

/// Those of the next layer.
static IN_INSTANCE: OnceLock<Lookup> = OnceLock::new();
static IN_DEVICE: OnceLock<Lookup> = OnceLock::new();

#[repr(C)]
#[derive(Clone, Copy)]
struct Header {
    kind: i32,
    next: *mut Header,
}

/// `VkLayerInstanceCreateInfo` or `VkLayerDeviceCreateInfo`.
#[repr(C)]
struct Chain {
    header: Header,
    /// Zero if `link` is one.
    function: i32,
    link: *const Link,
}

#[repr(C)]
struct Link {
    next: *const Link,
    in_instance: Lookup,
    /// In the chain of an instance, something else.
    in_device: Option<Lookup>,
}

#[repr(C)]
struct ModuleInfo {
    header: Header,
    flags: u32,
    bytes: usize,
    code: *const u32,
}

/// The link to the next layer, taken off the chain that the loader has put into `info`.
unsafe fn take_link<'a>(info: *const Header, kind: i32) -> &'a Link {
    unsafe {
        let mut header = (*info).next;
        while (*header).kind != kind || (*header.cast::<Chain>()).function != 0 {
            header = (*header).next;
        }
        let link = &*(*header.cast::<Chain>()).link;
        (*header.cast::<Chain>()).link = link.next;
        link
    }
}

unsafe extern "system" fn create_instance(info: *const Header, allocator: Pointer, made: Pointer) -> i32 {
    unsafe {
        let lookup = take_link(info, INSTANCE_CHAIN).in_instance;
        IN_INSTANCE.get_or_init(|| lookup);
        transmute::<Pointer, CreateInstance>(lookup(Pointer::default(), c"vkCreateInstance".as_ptr()))(
            info, allocator, made,
        )
    }
}

unsafe extern "system" fn create_device(
    adapter: Pointer,
    info: *const Header,
    allocator: Pointer,
    made: Pointer,
) -> i32 {
    unsafe {
        let link = take_link(info, DEVICE_CHAIN);
        IN_DEVICE.get_or_init(|| link.in_device.expect("a device has functions"));
        let create = (link.in_instance)(Pointer::default(), c"vkCreateDevice".as_ptr());
        transmute::<Pointer, Create<Header>>(create)(adapter, info, allocator, made)
    }
}

unsafe extern "system" fn create_module(
    device: Pointer,
    info: *const ModuleInfo,
    allocator: Pointer,
    made: Pointer,
) -> i32 {
    unsafe {
        let Some(code) = optimise(std::slice::from_raw_parts((*info).code.cast(), (*info).bytes)) else {
            return ERROR_UNKNOWN;
        };
        let info = ModuleInfo { bytes: 4 * code.len(), code: code.as_ptr(), ..*info };
        let create = IN_DEVICE.wait()(device, c"vkCreateShaderModule".as_ptr());
        transmute::<Pointer, Create<ModuleInfo>>(create)(device, &info, allocator, made)
    }
}

/// Adds a byte to the file `TSL_FUZZ_OPTIMISED` each time: the loader leaves a layer out without a word.
fn optimise(code: &[u8]) -> Option<Vec<u32>> {
    let mut command = Command::new("spirv-opt");
    command.args(["-O", "-", "-o", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut optimiser = command.spawn().expect("spirv-opt runs");
    // It reads everything before it writes anything.
    let is_sent = optimiser.stdin.take().is_some_and(|mut input| input.write_all(code).is_ok());
    let output = optimiser.wait_with_output().ok().filter(|output| is_sent && output.status.success())?;
    let mut count =
        std::fs::File::options().append(true).open(std::env::var_os("TSL_FUZZ_OPTIMISED")?).ok()?;
    count.write_all(b".").ok()?;
    Some(output.stdout.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect())
}

#[unsafe(no_mangle)]
unsafe extern "system" fn tsl_layer_in_instance(instance: Pointer, name: *const c_char) -> Pointer {
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"vkGetInstanceProcAddr" => tsl_layer_in_instance as Pointer,
        b"vkGetDeviceProcAddr" => tsl_layer_in_device as Pointer,
        b"vkCreateInstance" => create_instance as Pointer,
        b"vkCreateDevice" => create_device as Pointer,
        _ => IN_INSTANCE.get().map_or(Pointer::default(), |lookup| unsafe { lookup(instance, name) }),
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn tsl_layer_in_device(device: Pointer, name: *const c_char) -> Pointer {
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"vkGetDeviceProcAddr" => tsl_layer_in_device as Pointer,
        b"vkCreateShaderModule" => create_module as Pointer,
        _ => unsafe { IN_DEVICE.wait()(device, name) },
    }
}
