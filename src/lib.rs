mod bpel;
mod datalog;
mod source;
mod xcfg;
