import dev.apus.kafka.*;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.*;

record Click(String user, String page, long time) {}

Pipeline pipeline;
Kafka kafka;
