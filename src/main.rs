fn main() -> std::process::ExitCode {
    bpel_audit::run()
}
