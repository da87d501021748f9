package io.warren.broker.amqp.codec;

/** Grants the memory that partly received frames and bodies occupy. */
public interface Memory {
  /** For a client that trusts its broker. */
  Memory UNLIMITED =
      new Memory() {
        @Override
        public boolean take(int bytes) {
          return true;
        }

        @Override
        public void charge(int bytes) {}

        @Override
        public void giveBack(int bytes) {}
      };

  /** Whether that much more may be allocated now. If not, reading stops until it is retried. */
  boolean take(int bytes);

  /** Counts memory that replaces some which was taken and is about to be given back. */
  void charge(int bytes);

  void giveBack(int bytes);
}
