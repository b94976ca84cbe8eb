! Local procedures call MPI, and C.
! PROCS: 1 3
! FLAGS: -O0 -Werror
! OUTPUT: 55 385 T
program local_mpi
  implicit none
  integer :: v(10), i
  integer(1) :: bytes(3,10)
!HPF$ DISTRIBUTE v(CYCLIC)
!HPF$ ALIGN bytes(*,i) WITH v(i)
  interface
    extrinsic(hpf_local) integer function total(x)
      integer, intent(in) :: x(:)
    end function
    extrinsic(hpf_local) subroutine clear(x)
      integer(1) :: x(:,:)
    end subroutine
  end interface
  v = [(i, i = 1, 10)]
  bytes = 1
  call clear(bytes)
  print '(i0,1x,i0,l2)', total(v), total(v*v), all(bytes == 0)
end program

extrinsic(hpf_local) integer function total(x)
  use mpi
  implicit none
  integer, intent(in) :: x(:)
  integer :: ierr
  total = sum(x)
  call mpi_allreduce(mpi_in_place, total, 1, mpi_integer, mpi_sum, mpi_comm_world, ierr)
end function

extrinsic(hpf_local) subroutine clear(x)
  implicit none
  include 'mpif.h'
  integer(1) :: x(:,:)
  integer :: ierr
  interface
    extrinsic(language='C', model='LOCAL', external_name='bzero') subroutine zero(x, n)
      integer(1) :: x(:,:)
      integer(8), value :: n
    end subroutine
  end interface
  call zero(x, size(x, kind=8))
  call mpi_barrier(mpi_comm_world, ierr)
end subroutine
