// A row for each message.
#include "output/table.hpp"
#include "trace/trace_writer.hpp"

namespace hopsim {
namespace {

class CsvWriter : public TraceWriter {
 public:
  using TraceWriter::TraceWriter;

 private:
  void write_header() override {
    text_.add(
        "message,kind,sender,receiver,from_host,to_host,tag,bytes,sent_s,arrived_s,received_s,"
        "ts_s,transfer_s,contention_s,call,file,line\n");
  }

  void done(MessageNumber number, const MessageRecord& message) override {
    text_.add(number, std::string_view(message.control ? ",control," : ",data,"));
    add_task(message.sender);
    add_task(message.receiver);
    text_.add(message.from, ',', message.to, ',', message.tag, ',', message.bytes, ',');
    for (const Instant at : {message.sent, message.arrived, message.received})
      at == MessageRecord::never ? text_.add(',') : text_.add(decimal_seconds(at), ',');
    if (message.arrived == MessageRecord::never)
      text_.add(",,,");
    else
      text_.add(decimal_seconds(message.startup), ',', decimal_seconds(message.transfer), ',',
                decimal_seconds(message.contention), ',');
    text_.add(row_ends_.get(message.site, [&] { return row_end(site(message.site)); }));
  }

  void add_task(TaskId task) { task == no_task ? text_.add(',') : text_.add(task, ','); }

  static std::string row_end(const Site& site) {
    const auto& [file, line, function, column] = site.place;
    return csv_field(site.call) + ',' + csv_field(file) + ',' + (file.empty() ? "" : std::to_string(line)) +
           '\n';
  }

  TextCache row_ends_;
};

}  // namespace

std::unique_ptr<TraceWriter> csv_writer(TraceText& text) { return std::make_unique<CsvWriter>(text); }

}  // namespace hopsim
