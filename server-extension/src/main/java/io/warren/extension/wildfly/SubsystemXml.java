package io.warren.extension.wildfly;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.xml.stream.XMLStreamException;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.as.controller.parsing.ParseUtils;
import org.jboss.as.controller.persistence.SubsystemMarshallingContext;
import org.jboss.dmr.ModelNode;
import org.jboss.staxmapper.XMLElementReader;
import org.jboss.staxmapper.XMLElementWriter;
import org.jboss.staxmapper.XMLExtendedStreamReader;
import org.jboss.staxmapper.XMLExtendedStreamWriter;

/** The subsystem in a configuration file: one element, with an XML attribute for each setting. */
final class SubsystemXml
    implements XMLElementReader<List<ModelNode>>, XMLElementWriter<SubsystemMarshallingContext> {
  static final String NAMESPACE = "urn:warren:1.0";

  @Override
  public void readElement(XMLExtendedStreamReader reader, List<ModelNode> operations)
      throws XMLStreamException {
    ModelNode add = Util.createAddOperation(PathAddress.pathAddress(Subsystem.PATH));
    for (int i = 0; i < reader.getAttributeCount(); i++) {
      AttributeDefinition attribute =
          SettingAttributes.BY_NAME.get(reader.getAttributeLocalName(i));
      if (attribute == null) {
        Set<String> known = new TreeSet<>(SettingAttributes.BY_NAME.keySet());
        throw ParseUtils.unexpectedAttribute(reader, i, known);
      }
      attribute
          .getParser()
          .parseAndSetParameter(attribute, reader.getAttributeValue(i), add, reader);
    }
    ParseUtils.requireNoContent(reader);
    operations.add(add);
  }

  @Override
  public void writeContent(XMLExtendedStreamWriter writer, SubsystemMarshallingContext context)
      throws XMLStreamException {
    context.startSubsystemElement(NAMESPACE, true);
    for (AttributeDefinition attribute : SettingAttributes.BY_NAME.values()) {
      attribute
          .getMarshaller()
          .marshallAsAttribute(attribute, context.getModelNode(), true, writer);
    }
  }
}
