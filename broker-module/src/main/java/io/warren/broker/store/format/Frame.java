package io.warren.broker.store.format;

import io.warren.broker.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The header of a checksummed run of bytes. A frame starts on a page and is padded to whole pages,
 * so a later write can never tear one that was synced.
 *
 * <pre>
 *  0  u32  CRC32C of bytes 4 to 31
 *  4  u32  CRC32C of the payload
 *  8  u32  length of the payload
 * 12  u32  part
 * 16  u64  owner
 * 24  u64  number
 * </pre>
 *
 * @param owner tells this file's frames from stale or foreign ones
 * @param number the frame's place in its file's own terms
 * @param part how many more frames with this number follow
 */
public record Frame(long owner, long number, int part, int length, int checksum) {
  public static final int PAGE = 4096;
  public static final int HEADER = 32;

  /** What a payload of this length takes on disk. */
  public static long sizeOf(int length) {
    return ((long) HEADER + length + PAGE - 1) / PAGE * PAGE;
  }

  /** The header at this offset, or null if there is no intact one. */
  public static @Nullable Frame at(DiskFile file, long offset) throws IOException {
    ByteBuffer in = ByteBuffer.allocate(HEADER);
    if (!file.read(offset, in) || in.getInt(0) != checksum(in.array(), 4, HEADER - 4)) {
      return null;
    }
    Frame frame =
        new Frame(in.getLong(16), in.getLong(24), in.getInt(12), in.getInt(8), in.getInt(4));
    return frame.length < 0 || frame.part < 0 ? null : frame;
  }

  /** The header at this offset, where one of this owner is known to have been written. */
  public static Frame expect(DiskFile file, long offset, long owner) throws IOException {
    Frame frame = at(file, offset);
    if (frame == null || frame.owner != owner) {
      throw new DamageException(file.path(), offset, "a frame header is missing or altered");
    }
    return frame;
  }

  static int checksum(byte[] bytes, int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, length);
    return (int) crc.getValue();
  }

  public long size() {
    return sizeOf(length);
  }

  /** The payload of this frame, which starts at the offset, or null if it is not intact. */
  public byte @Nullable [] payload(DiskFile file, long offset) throws IOException {
    if (length > 16 * PAGE && offset + HEADER + length > file.size()) {
      return null;
    }
    byte[] payload = new byte[length];
    boolean whole = file.read(offset + HEADER, ByteBuffer.wrap(payload));
    return whole && checksum(payload, 0, length) == checksum ? payload : null;
  }

  public byte[] expectPayload(DiskFile file, long offset) throws IOException {
    byte[] payload = payload(file, offset);
    if (payload == null) {
      throw new DamageException(file.path(), offset, "a frame does not match its checksum");
    }
    return payload;
  }

  void writeHeader(byte[] target) {
    ByteBuffer out = ByteBuffer.wrap(target);
    out.putInt(0).putInt(checksum).putInt(length).putInt(part).putLong(owner).putLong(number);
    out.putInt(0, checksum(target, 4, HEADER - 4));
  }
}
