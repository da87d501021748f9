package io.warren.broker.store.segment;

import java.util.AbstractCollection;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Values under ascending numbers, in two arrays. Adding at the end and removing anywhere take
 * amortised constant time when the numbers are consecutive, and a binary search when they are not.
 *
 * @param <T> the type of the values
 */
public final class SequenceMap<T> extends AbstractCollection<T> {
  private static final long[] NO_KEYS = {};
  private static final @Nullable Object[] NO_VALUES = {};
  private static final int SMALL = 64;

  private long[] keys = NO_KEYS;
  private @Nullable Object[] values = NO_VALUES;
  private int head;
  private int end;
  private int size;

  /** The key must be above every earlier one. */
  public void append(long key, T value) {
    if (end == keys.length) {
      repack(Math.max(4, Math.max(2 * size, Math.min(2 * keys.length, SMALL))));
    }
    keys[end] = key;
    values[end++] = value;
    size++;
  }

  public @Nullable T get(long key) {
    int index = indexAtOrAfter(key);
    return index < end && keys[index] == key ? valueAt(index) : null;
  }

  /** The value with the lowest key that is not below the given one. */
  public @Nullable T ceiling(long key) {
    int index = occupiedFrom(indexAtOrAfter(key));
    return index < end ? valueAt(index) : null;
  }

  public void delete(long key) {
    int index = indexAtOrAfter(key);
    if (index == end || keys[index] != key || values[index] == null) {
      return;
    }
    values[index] = null;
    size--;
    head = occupiedFrom(head);
    if (size == 0) {
      head = 0;
      end = 0;
    }
    if (keys.length > 16 * SMALL && size < keys.length / 8) {
      repack(Math.max(SMALL, 2 * size));
    }
  }

  @Override
  public void clear() {
    keys = NO_KEYS;
    values = NO_VALUES;
    head = 0;
    end = 0;
    size = 0;
  }

  @Override
  public int size() {
    return size;
  }

  /** In key order. The map must not change meanwhile. */
  @Override
  public Iterator<T> iterator() {
    return new Iterator<>() {
      private int index = head;

      @Override
      public boolean hasNext() {
        return index < end;
      }

      @Override
      public T next() {
        T value = hasNext() ? valueAt(index) : null;
        if (value == null) {
          throw new NoSuchElementException();
        }
        index = occupiedFrom(index + 1);
        return value;
      }
    };
  }

  private int indexAtOrAfter(long key) {
    if (head == end || key <= keys[head]) {
      return head;
    }
    long fromLast = keys[end - 1] - key;
    if (fromLast < 0) {
      return end;
    }
    if (fromLast < end - head && keys[end - 1 - (int) fromLast] == key) {
      return end - 1 - (int) fromLast;
    }
    int found = Arrays.binarySearch(keys, head, end, key);
    return found >= 0 ? found : -found - 1;
  }

  private int occupiedFrom(int start) {
    int index = start;
    while (index < end && values[index] == null) {
      index++;
    }
    return index;
  }

  @SuppressWarnings("unchecked") // Only append stores values.
  private @Nullable T valueAt(int index) {
    return (T) values[index];
  }

  private void repack(int capacity) {
    long[] packedKeys = new long[capacity];
    @Nullable Object[] packedValues = new Object[capacity];
    int count = 0;
    for (int i = head; i < end; i++) {
      if (values[i] != null) {
        packedKeys[count] = keys[i];
        packedValues[count++] = values[i];
      }
    }
    keys = packedKeys;
    values = packedValues;
    head = 0;
    end = count;
  }
}
