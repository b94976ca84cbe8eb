! The norms of the residual and of the error, and their comparison with NASA's values.
module verification
  use constants
  use fields
  use exact
  use residual
  implicit none
  private
  public :: report_norms

  real(dp), parameter :: tolerance = 1.0d-8

contains

  ! Print the norms. After a full run, also check them and stop with status 1 if they are wrong.
  subroutine report_norms(full_run, expected_residual, expected_error)
    logical, intent(in) :: full_run
    real(dp), intent(in) :: expected_residual(5), expected_error(5)
    real(dp) :: residual_rms(5), error_rms(5)

    call compute_rhs
    call residual_norm(residual_rms)
    call error_norm(error_rms)
    print '(a, 5es20.12)', ' Residual =', residual_rms
    print '(a, 5es20.12)', ' Error    =', error_rms

    if (.not. full_run) return
    if (agree(residual_rms, expected_residual) .and. agree(error_rms, expected_error)) then
      print '(a)', ' Verification = SUCCESSFUL'
    else
      print '(a)', ' Verification = FAILED'
      stop 1
    end if
  end subroutine report_norms

  pure logical function agree(found, expected)
    real(dp), intent(in) :: found(5), expected(5)

    agree = all(abs(found - expected) <= tolerance * expected)
  end function agree

  subroutine residual_norm(rms)
    real(dp), intent(out) :: rms(5)
    real(dp) :: total(5)
    integer :: i, j, k, m

    total = 0.0_dp
!HPF$ INDEPENDENT, NEW(i, j, m), REDUCTION(total)
    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          do m = 1, 5
            total(m) = total(m) + rhs(m,i,j,k)**2
          end do
        end do
      end do
    end do
    rms = sqrt(total / real(n-2, dp)**3) / dt
  end subroutine residual_norm

  subroutine error_norm(rms)
    real(dp), intent(out) :: rms(5)
    real(dp) :: total(5), state(5)
    integer :: i, j, k, m

    total = 0.0_dp
!HPF$ INDEPENDENT, NEW(i, j, m, state), REDUCTION(total)
    do k = 0, n-1
      do j = 0, n-1
        do i = 0, n-1
          call exact_solution(i * h, j * h, k * h, state)
          do m = 1, 5
            total(m) = total(m) + (u(m,i,j,k) - state(m))**2
          end do
        end do
      end do
    end do
    rms = sqrt(total / real(n-2, dp)**3)
  end subroutine error_norm

end module verification
