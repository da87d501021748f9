package io.warren.broker.store.disk;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;

/** A family of files named by number, so that no user's text ever reaches a file name. */
public record NumberedFiles(String prefix) {
  public String name(long number) {
    return prefix + HexFormat.of().toHexDigits(number);
  }

  /** The numbers of those on the disk, in ascending order. */
  public List<Long> list(Disk disk) throws IOException {
    return disk.list().stream()
        .filter(name -> name.startsWith(prefix) && name.length() == prefix.length() + 16)
        .map(name -> name.substring(prefix.length()))
        .filter(digits -> digits.chars().allMatch(HexFormat::isHexDigit))
        .map(HexFormat::fromHexDigitsToLong)
        .sorted()
        .toList();
  }
}
