#include "core/text/source.h"

static size_t piece_at(const log_source *source, uint64_t offset)
{
    size_t low = 0;
    size_t high = source->piece_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (source->pieces[middle].end <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t read_pieces(const log_source *source, uint64_t offset, char *data, size_t size)
{
    size_t done = 0;
    for (size_t i = piece_at(source, offset); i < source->piece_count && done < size; i++) {
        const log_piece *piece = &source->pieces[i];
        const uint64_t inside = offset + done - (i ? source->pieces[i - 1].end : 0);
        const size_t wanted = (size_t)MIN_OF(size - done, piece->end - (offset + done));
        const size_t count = os_read_at(source->file, piece->offset + inside, data + done, wanted);
        done += count;
        if (count < wanted) {
            break;
        }
    }
    return done;
}

slice source_read(const log_source *source, uint64_t offset, size_t size, buf *room)
{
    const size_t wanted = offset < source->size ? (size_t)MIN_OF(size, source->size - offset) : 0;
    buf_clear(room);
    char *data = buf_room(room, wanted);
    buf_set_size(room, source->pieces ? read_pieces(source, offset, data, wanted)
                                      : os_read_at(source->file, offset, data, wanted));
    return buf_slice(room);
}
