package io.warren.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns bodies into text and objects. */
final class Bodies {
  private static final Pattern CHARSET =
      Pattern.compile(";\\s*charset\\s*=\\s*\"?([^\\s;\"]+)", Pattern.CASE_INSENSITIVE);

  // A Jsonb remembers the classes that it has mapped, so a strong reference would keep an
  // undeployed application in memory.
  private static final Map<ClassLoader, WeakReference<Jsonb>> JSONB = new WeakHashMap<>();

  private Bodies() {}

  /** Decodes strictly, in the content type's charset or else UTF-8, less any byte order mark. */
  static String text(byte[] body, @Nullable String contentType) throws CharacterCodingException {
    Matcher named = CHARSET.matcher(contentType == null ? "" : contentType);
    Charset charset = named.find() ? Charset.forName(named.group(1)) : UTF_8;
    String text = charset.newDecoder().decode(ByteBuffer.wrap(body)).toString();
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** The calling application's JSON-B. */
  static synchronized Jsonb jsonb() {
    ClassLoader application = Thread.currentThread().getContextClassLoader();
    WeakReference<Jsonb> known = JSONB.get(application);
    Jsonb jsonb = known == null ? null : known.get();
    if (jsonb == null) {
      jsonb = JsonbBuilder.create();
      JSONB.put(application, new WeakReference<>(jsonb));
    }
    return jsonb;
  }
}
