package io.warren.ra;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.session.BranchId;
import java.util.UUID;
import javax.transaction.xa.Xid;

public record TestXid(String name) implements Xid {
  public static TestXid next() {
    return new TestXid(UUID.randomUUID().toString());
  }

  public static BranchId idOf(Xid xid) {
    return BranchId.of(xid.getFormatId(), xid.getGlobalTransactionId(), xid.getBranchQualifier());
  }

  @Override
  public int getFormatId() {
    return 7;
  }

  @Override
  public byte[] getGlobalTransactionId() {
    return name.getBytes(UTF_8);
  }

  @Override
  public byte[] getBranchQualifier() {
    return new byte[] {0, -1};
  }
}
