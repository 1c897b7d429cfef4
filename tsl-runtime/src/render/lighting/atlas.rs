//! Packs shadow maps into as few textures as a device allows, so that one loop can read them all.

use std::cmp::Reverse;

/// Where a map lies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tile {
    pub page: usize,
    pub corner: [u32; 2],
}

/// A tile for each of `extents`, and the extent of each page. None may be wider or higher than `limit`.
///
/// The highest maps start shelves, and lower ones fill the room beside and below them.
pub(super) fn pack(extents: &[[u32; 2]], limit: u32) -> (Vec<Tile>, Vec<[u32; 2]>) {
    let mut order = Vec::from_iter(0..extents.len());
    order.sort_by_key(|&index| Reverse(extents[index][1]));
    let (mut tiles, mut pages) = (vec![Tile::default(); extents.len()], Vec::<[u32; 2]>::new());
    let mut free = Vec::<(Tile, [u32; 2])>::new();
    for index in order {
        let [width, height] = extents[index];
        let (tile, room) = match free.iter().rposition(|(_, room)| width <= room[0] && height <= room[1]) {
            Some(found) => free.remove(found),
            None => {
                let page = pages.iter().position(|page| height <= limit - page[1]).unwrap_or(pages.len());
                pages.resize(pages.len().max(page + 1), [0; 2]);
                (Tile { page, corner: [0, pages[page][1]] }, [limit, height])
            }
        };
        let ([left, top], page) = (tile.corner, &mut pages[tile.page]);
        *page = [page[0].max(left + width), page[1].max(top + height)];
        free.push((Tile { corner: [left + width, top], ..tile }, [room[0] - width, room[1]]));
        free.push((Tile { corner: [left, top + height], ..tile }, [width, room[1] - height]));
        tiles[index] = tile;
    }
    (tiles, pages)
}
