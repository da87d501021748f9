package io.warren.extension.install;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** A Payara domain's configuration, in memory. */
final class DomainXml {
  static final String FILE = "config/domain.xml";

  private static final String SERVER_CONFIG = "/domain/configs/config[@name='server-config']";
  private static final String TRANSACTIONS = SERVER_CONFIG + "/transaction-service";

  private final Document document;

  private DomainXml(Document document) {
    this.document = document;
  }

  static DomainXml read(Path file) throws IOException {
    try (InputStream xml = Files.newInputStream(file)) {
      var factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      DocumentBuilder parser = factory.newDocumentBuilder();
      parser.setErrorHandler(new DefaultHandler());
      return new DomainXml(parser.parse(xml));
    } catch (SAXException | ParserConfigurationException e) {
      throw new InstallException(file + " is not well-formed: " + e.getMessage());
    }
  }

  boolean has(PayaraEntry entry) {
    return has(entry.xpath);
  }

  boolean has(String xpath) {
    return !select(xpath).isEmpty();
  }

  boolean showsAdaptersToAll() {
    return has(SERVER_CONFIG + "/connector-service[@class-loading-policy='global']");
  }

  boolean recoversAutomatically() {
    return has(TRANSACTIONS + "[@automatic-recovery='true']");
  }

  void recoverAutomatically() throws InstallException {
    only(TRANSACTIONS).setAttribute("automatic-recovery", "true");
  }

  /** Takes the entry's elements from another domain, into the same places. */
  void copy(PayaraEntry entry, DomainXml source) throws InstallException {
    for (Element element : source.select(entry.xpath)) {
      only(pathOf(element.getParentNode())).appendChild(document.importNode(element, true));
    }
  }

  void remove(PayaraEntry entry) {
    select(entry.xpath).forEach(element -> element.getParentNode().removeChild(element));
  }

  byte[] toBytes() throws IOException {
    var xml = new ByteArrayOutputStream();
    try {
      TransformerFactory.newDefaultInstance()
          .newTransformer()
          .transform(new DOMSource(document), new StreamResult(xml));
    } catch (TransformerException e) {
      throw new IOException(e);
    }
    return xml.toByteArray();
  }

  private static String pathOf(Node node) {
    return node instanceof Element ? pathOf(node.getParentNode()) + "/" + node.getNodeName() : "";
  }

  private Element only(String xpath) throws InstallException {
    List<Element> found = select(xpath);
    if (found.size() != 1) {
      throw new InstallException("domain.xml should have one " + xpath + ", not " + found.size());
    }
    return found.get(0);
  }

  private List<Element> select(String xpath) {
    try {
      var nodes =
          (NodeList)
              XPathFactory.newDefaultInstance()
                  .newXPath()
                  .evaluate(xpath, document, XPathConstants.NODESET);
      return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i)).toList();
    } catch (XPathExpressionException e) {
      throw new IllegalArgumentException(xpath, e);
    }
  }
}
