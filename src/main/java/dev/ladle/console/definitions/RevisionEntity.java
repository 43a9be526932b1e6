package dev.ladle.console.definitions;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row of {@code revision}. It never changes, and outlives its definition. */
@Entity
@Table(name = "revision")
public class RevisionEntity extends PanacheEntityBase {
  @Id String id;
  String workspace;
  String name;
  int number;
  long edition;

  /** Null marks a deletion. */
  @Nullable String yaml;

  Instant saved;
  String author;

  /** The revision that was the latest at an edition of the workspace. */
  static Optional<RevisionEntity> at(String workspace, String name, long edition) {
    return find(
            "workspace = ?1 and name = ?2 and edition <= ?3 order by workspace, name, number desc",
            workspace,
            name,
            edition)
        .firstResultOptional();
  }
}
