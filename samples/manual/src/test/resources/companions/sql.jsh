import dev.apus.sql.*;

Engine engine;
Pipeline pipeline;
